// Loaded into a role by `REPORTS_MEMORY`.
process.on('SIGUSR2', () => {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  process.stderr.write(`${JSON.stringify({ retained: heapUsed + external, rss })}\n`);
});
