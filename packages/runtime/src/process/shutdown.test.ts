import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';

async function signalled(signal, stopBody, stopLimitMs) {
  const source = `
    import { runUntilSignal } from ${JSON.stringify(new URL('./shutdown.ts', import.meta.url).href)};
    const start = async () => {
      setInterval(() => {}, 1000);
      console.log('started');
      return { stop: async () => { ${stopBody} } };
    };
    await runUntilSignal(start, { log: { info() {}, error: console.log }, stopLimitMs: ${stopLimitMs} });`;
  const child = spawn(process.execPath, ['--import', 'tsx', '--input-type', 'module', '--eval', source]);
  onTestFinished(() => child.kill('SIGKILL'));
  let output = '';
  child.stdout.on('data', (text) => (output += text));
  await once(child.stdout, 'data');
  child.kill(signal);
  const [code] = await once(child, 'close');
  return { code, output };
}

test.each(['SIGTERM', 'SIGINT'])('%s stops it, even if the signal echoes, and it exits 0', async (signal) => {
  const stop = `process.kill(process.pid, '${signal}');
    await new Promise((resolve) => process.once('${signal}', resolve));
    console.log('stopped');`;
  expect(await signalled(signal, stop, 30_000)).toEqual({ code: 0, output: 'started\nstopped\n' });
});

test('a stop that hangs exits 1', async () => {
  const { code, output } = await signalled('SIGTERM', 'await new Promise(() => {})', 50);
  expect(code).toBe(1);
  expect(output).toContain('still not stopped after 50 ms');
});
