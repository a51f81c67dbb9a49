import {
  checkFlag,
  checkId,
  checkState,
  checkTtl,
  checkVersion,
  type Limits,
  type ObjectMessage,
  type Position,
} from '@kiwano/protocol';
import { checked, checkedPose, snapshot } from './arguments.ts';
import type { KiwanoError } from './error.ts';
import type { ObjectPut } from './types.ts';

/** Well within the time for which the server remembers a key. */
const RETRY_FOR_MS = 20_000;

/** After these, nobody knows whether the write has happened. */
const IN_DOUBT = ['unavailable', 'closed', 'timeout'];

export interface Writer {
  limits(): Limits;
  /** Whether a connection may still come. */
  alive(): boolean;
  ask(message: ObjectMessage<Position>): Promise<{ version?: number }>;
}

/** It sends the write again, under one key, until its outcome is known. */
async function write(writer: Writer, message: ObjectMessage<Position>): Promise<number> {
  const keyed = { ...message, key: crypto.getRandomValues(new Uint32Array(3)).join('') };
  const untilMs = Date.now() + RETRY_FOR_MS;
  for (let inDoubt = false; ; inDoubt = true) {
    try {
      return (await writer.ask(keyed)).version as number;
    } catch (error) {
      const { code, retryAfterMs = 250 } = error as KiwanoError;
      const again = IN_DOUBT.includes(code) || (inDoubt && code === 'rate_limited');
      if (!again || !writer.alive() || Date.now() + retryAfterMs > untilMs) throw error;
      await new Promise((resolve) => setTimeout(resolve, retryAfterMs * (1 + Math.random())));
    }
  }
}

export async function putObject(
  writer: Writer,
  given: ObjectPut<unknown, Position> & { readOnly?: boolean },
  trusted: boolean = false,
): Promise<number> {
  const { z: _, heading: __, ...position } = checkedPose(given, writer.limits());
  const { id, state = null, version = 0, ttlMs, readOnly } = given;
  return write(writer, {
    type: 'object.put',
    id: checked('id', id, checkId),
    ...position,
    state: snapshot(checked('state', state, checkState, writer.limits())),
    version: checked('version', version, checkVersion),
    ttlMs: ttlMs === undefined ? ttlMs : checked('ttlMs', ttlMs, checkTtl),
    readOnly: trusted && readOnly !== undefined ? checked('readOnly', readOnly, checkFlag) : undefined,
  });
}

export async function deleteObject(writer: Writer, given: { id: string; version: number }): Promise<number> {
  const id = checked('id', given?.id, checkId);
  return write(writer, { type: 'object.delete', id, version: checked('version', given.version, checkVersion) });
}
