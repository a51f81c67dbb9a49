interface LogLevel {
  (message: string): void;
  (details: object, message: string): void;
}

export type Log = Record<'debug' | 'info' | 'warn' | 'error', LogLevel>;
