const LOOK_MS = 500;

/** Tells of a value that changes in every frame, but only twice a second. Returns what ends it. */
export function onChange<Value>(read: () => Value, tell: (value: Value) => void): () => void {
  let told: string | undefined;
  const timer = setInterval(() => {
    const value = read();
    if (JSON.stringify(value) === told) return;
    told = JSON.stringify(value);
    tell(value);
  }, LOOK_MS);
  return (): void => clearInterval(timer);
}
