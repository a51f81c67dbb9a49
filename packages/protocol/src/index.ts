export * from './byte-reader.ts';
export * from './byte-writer.ts';
export * from './codes.ts';
export * from './messages.ts';
export * from './records.ts';
export * from './wire.ts';
