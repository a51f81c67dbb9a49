import { createReadStream, createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { type Geometry, LIMITS } from '@kiwano/protocol';
import { redisAccess } from '@kiwano/registry';
import { addFlags, between, createRoleContext, type GivenFlags, readFlags } from '@kiwano/runtime';
import { CORE_SETTINGS, MAX_NESTING, StartupError, UsageError } from '@kiwano/runtime/pure';
import type { Command } from 'commander';
import type { KeptObject } from '../store/records.ts';
import { MAX_MERGED_OBJECTS } from '../store/redis-imports.ts';
import { RedisObjectStore } from '../store/redis-object-store.ts';
import { headerLine, ObjectReader, objectLine } from './object-lines.ts';

const CONNECT_LIMIT_MS = 5000;
const BATCH = 500;

const REDIS_SETTINGS = CORE_SETTINGS.of('allocator').filter(({ key }) => key === 'world' || key.startsWith('redis'));
const REDIS_FLAGS = Object.fromEntries(
  REDIS_SETTINGS.map(({ key, kind, help, default: fallback }) => [
    key,
    { ...kind, help: key === 'redis' ? "The world's Redis" : help, default: fallback },
  ]),
);
const IMPORT_FLAGS = {
  maxStateBytes: {
    ...between(1, 2 ** 20),
    default: LIMITS.stateBytes,
    help: "The largest state, as the proxies' setting",
  },
};

async function withStore(
  given: GivenFlags,
  geometry: Geometry | undefined,
  work: (store: RedisObjectStore) => Promise<void>,
): Promise<void> {
  const variables = Object.fromEntries(REDIS_SETTINGS.map(({ variable }) => [variable, process.env[variable]]));
  const context = createRoleContext(CORE_SETTINGS.read('allocator', given, variables), { role: 'objects' });
  let failure = 'Redis does not answer';
  const warn = (message: string): void => {
    [failure] = message.split('. Trying');
  };
  const log = { info: (): void => {}, warn };
  const store = new RedisObjectStore({ ...redisAccess(context), world: context.settings.world, geometry, log });
  try {
    for (const untilMs = Date.now() + CONNECT_LIMIT_MS; !store.link.connected; await sleep(20))
      if (Date.now() > untilMs) throw new Error(failure);
    await work(store);
  } catch (error) {
    throw new StartupError((error as Error).message);
  } finally {
    await store.close();
  }
}

function exportObjects(file: string | undefined, given: GivenFlags): Promise<void> {
  return withStore(given, undefined, async (store) => {
    let count: number | undefined;
    async function* lines(): AsyncGenerator<string> {
      for await (const batch of store.scan()) {
        if (count === undefined) yield headerLine(store.geometry, store.format > 1);
        count = (count ?? 0) + batch.length;
        yield batch.map((object) => objectLine(object, store.geometry)).join('');
      }
    }
    if (file === undefined || file === '-') await pipeline(Readable.from(lines()), process.stdout, { end: false });
    else {
      // A failed export must not take the place of a good one.
      const partial = `${file}.${process.pid}.partial`;
      await pipeline(Readable.from(lines()), createWriteStream(partial, { flush: true }))
        .then(() => rename(partial, file))
        .finally(() => rm(partial, { force: true }));
    }
    console.error(`exported ${count} objects`);
  });
}

async function* textOf(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of bytes) {
    // PowerShell saves redirected output as UTF-16. Damaged text is refused, since it would be stored for good.
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? undefined, { fatal: true });
    yield decoder.decode(chunk, { stream: true });
  }
  yield decoder?.decode() ?? '';
}

function* batchesOf(objects: KeptObject[]): Generator<KeptObject[]> {
  for (let at = 0; at < objects.length; at += BATCH) yield objects.slice(at, at + BATCH);
}

async function readFile(file: string, stateBytes: number): Promise<ObjectReader> {
  const reader = new ObjectReader(file === '-' ? 'the input' : file, { ...LIMITS, stateBytes, nesting: MAX_NESTING });
  try {
    for await (const text of textOf(file === '-' ? process.stdin : createReadStream(file))) reader.read(text);
    reader.end();
  } catch (error) {
    if (error instanceof StartupError) throw error;
    const undecodable = (error as { code?: string }).code === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    throw new UsageError(`cannot read ${file}: ${undecodable ? 'save it as UTF-8 text' : (error as Error).message}`);
  }
  return reader;
}

async function importObjects(file: string, given: GivenFlags): Promise<void> {
  const { objects, geometry } = await readFile(file, readFlags(IMPORT_FLAGS, given).maxStateBytes);
  // An empty file is more likely a failed export than a wish to clear the world.
  if (!geometry) throw new StartupError(`${file} holds no objects. Nothing was imported`);
  await withStore({ ...given, maxStateBytes: undefined }, geometry, async (store) => {
    const result = await store.import(batchesOf(objects), given.replace === true);
    if (result === 'lost') throw new Error('Redis lost a part of the import. Nothing was imported: try again');
    if (result === 'overtaken')
      throw new Error('another import came between. Nothing of this one was imported: try again');
    if (result === 'partial')
      throw new Error('a node of Redis lost its part of the import, and the others have theirs: import again');
    if (result === 'too many')
      throw new Error(
        `at most ${MAX_MERGED_OBJECTS} objects can join existing ones at a time: split the file, or use --replace. Nothing was imported`,
      );
    console.log(`imported ${objects.length} objects`);
  });
}

export function addObjectCommands(program: Command): void {
  const objects = program.command('objects').description("Save or load a world's objects as JSON Lines");
  const save = objects.command('export').description('Write every object as one line');
  save.argument('[file]', 'Where to write. Without it, standard output').action(exportObjects);
  const load = objects.command('import').description('Store every line as an object, or none if one is bad');
  load.argument('<file>', 'What to read, or - for standard input').action(importObjects);
  // It has no variable, which could be left set by mistake.
  load.option(
    '--replace',
    "Also delete every object of any space that is not in the file, and take the file's geometry",
  );
  addFlags(load, IMPORT_FLAGS);
  for (const command of [save, load]) addFlags(command, REDIS_FLAGS);
}
