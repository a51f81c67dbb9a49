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
import { KEY_MEMORY_MS, RETRY_FOR_MS } from './bounds.ts';
import { KiwanoError } from './error.ts';
import type { ObjectPut } from './types.ts';

/** After these, nobody knows whether the write has happened. */
const IN_DOUBT = ['unavailable', 'closed', 'timeout'];

/** These turn one try away, and say nothing of an earlier one. */
const TURNED_AWAY = ['rate_limited', 'backlog'];

export interface Writer {
  limits(): Limits;
  /** The avatar's. A write names it, or one that is sent again could follow the avatar into another space. */
  space?(): string;
  /** Whether a connection may still come. */
  alive(): boolean;
  /** If it has to wait for a connection until after `sendByMs`, it is not sent. */
  ask(message: ObjectMessage<Position>, sendByMs?: number): Promise<{ version?: number }>;
}

/** It sends a write or a request for an arbiter again, under one key, until its outcome is known. */
export async function askWithKey<Message, Reply>(
  writer: { alive(): boolean; ask(message: Message, sendByMs?: number): Promise<Reply> },
  message: NoInfer<Message>,
): Promise<Reply> {
  // A key need only be unique, and React Native has no `crypto`.
  const keyed = { ...message, key: `${Math.random()}${Math.random()}` };
  const startMs = Date.now();
  for (let doubt: KiwanoError | undefined; ; ) {
    try {
      // Once its key is forgotten, a write that creates could apply again.
      return await writer.ask(keyed, doubt && startMs + KEY_MEMORY_MS / 2);
    } catch (caught) {
      const error = caught as KiwanoError;
      const { code, retryAfterMs = 250 } = error;
      const elapsedMs = Date.now() - startMs;
      if (IN_DOUBT.includes(code)) doubt = error;
      else if (!doubt) throw error;
      // Without a time to return, `no_arbiter` means that the proxy has no replica to ask.
      else if (code === 'no_arbiter' ? error.retryAfterMs : !TURNED_AWAY.includes(code)) {
        if (elapsedMs < KEY_MEMORY_MS) throw error;
        // It may have been refused because of its own first try.
        throw new KiwanoError('timeout', 'it is too late to learn whether the write has happened', { cause: error });
      }
      if (!writer.alive() || elapsedMs + retryAfterMs > RETRY_FOR_MS) throw doubt;
      await new Promise((resolve) => setTimeout(resolve, retryAfterMs * (1 + Math.random())));
    }
  }
}

async function write(writer: Writer, given: string | undefined, message: ObjectMessage<Position>): Promise<number> {
  const space = given === undefined ? writer.space?.() : checked('space', given, checkId);
  return (await askWithKey(writer, { ...message, space })).version as number;
}

export async function putObject(
  writer: Writer,
  given: ObjectPut<unknown, Position> & { readOnly?: boolean },
  trusted: boolean = false,
): Promise<number> {
  const { z: _, heading: __, ...position } = checkedPose(given, writer.limits());
  const { id, state, version = 0, ttlMs, readOnly } = given;
  return write(writer, given.space, {
    type: 'object.put',
    id: checked('id', id, checkId),
    ...position,
    state: state === undefined ? state : snapshot(checked('state', state, checkState, writer.limits())),
    version: checked('version', version, checkVersion),
    ttlMs: ttlMs === undefined ? ttlMs : checked('ttlMs', ttlMs, checkTtl),
    readOnly: trusted && readOnly !== undefined ? checked('readOnly', readOnly, checkFlag) : undefined,
  });
}

export async function deleteObject(
  writer: Writer,
  given: { id: string; version: number; space?: string },
): Promise<number> {
  const id = checked('id', given?.id, checkId);
  return write(writer, given.space, {
    type: 'object.delete',
    id,
    version: checked('version', given.version, checkVersion),
  });
}
