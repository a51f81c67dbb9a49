import { randomUUID } from 'node:crypto';
import { HttpError, LATE_MS, readPosition, type ShardCaller, worldGeometry } from '@kiwano/allocator-core';
import { encodeJson, type Fields, fromSteps, publicPosition, type Refusal, toSteps } from '@kiwano/protocol';
import { ignoreOutage, MAX_BANS, type Registry } from '@kiwano/registry/pure';
import { delay } from '@kiwano/runtime/pure';
import type { Command, Receipt } from '../messages.pb.ts';
import { PASS_COMMAND } from '../methods.ts';
import { type Located, locateOrRefuse } from './locate.ts';
import type { AnnounceBody, TeleportBody } from './schemas.ts';

/** Every shard has a way to every proxy, so a proxy that three cannot reach is gone. */
const ANNOUNCE_ATTEMPTS = 3;

function refusalOf({ code, message }: Refusal): HttpError {
  if (code === 'bad_message') return new HttpError('bad_request', `body/${message}`);
  return new HttpError(code === 'limit_reached' ? code : 'unavailable', message);
}

/** Resolves once the avatar's proxy has carried the command out. `prepare` goes before each attempt. */
async function command(
  shards: ShardCaller,
  id: string,
  action: Command['action'],
  prepare?: (found: Located) => Promise<void>,
): Promise<Located & { receipt: Receipt }> {
  const ticket = randomUUID();
  for (const patience = shards.patience(); ; await patience.wait("the avatar's proxy does not answer")) {
    const found = await locateOrRefuse(shards, { id }, patience);
    await prepare?.(found);
    const receipt = await shards.ask(found.shard, PASS_COMMAND, {
      ticket,
      proxy: found.record.proxy,
      avatar: id,
      connection: found.record.connection,
      action,
    });
    if (receipt?.refusal) throw refusalOf(JSON.parse(receipt.refusal));
    if (receipt?.avatars) return { ...found, receipt };
  }
}

export async function teleport(shards: ShardCaller, request: TeleportBody): Promise<TeleportBody> {
  const { id, space, z, heading } = request;
  const geometry = await worldGeometry(shards);
  const { x, y } = readPosition(request, geometry, 'body');
  const rounded = { x: fromSteps(toSteps(x)), y: fromSteps(toSteps(y)), z, heading };
  await command(shards, id, { $case: 'teleport', value: { ...rounded, space } });
  return { id, space, ...publicPosition(rounded, geometry) };
}

/** Returns all the avatar's fields. */
export async function patch(shards: ShardCaller, id: string, change: Fields): Promise<Fields> {
  const { receipt } = await command(shards, id, { $case: 'patch', value: JSON.stringify(change) });
  return JSON.parse(receipt.fields as string);
}

/** The registry hears first, so that the avatar cannot come back through another proxy. */
export async function ban(
  shards: ShardCaller,
  registry: Registry,
  id: string,
  seconds: number,
  reason: string,
): Promise<void> {
  const stored = await registry.ban(id, Math.ceil(1000 * seconds), reason).catch(ignoreOutage);
  if (stored === undefined) throw new HttpError('unavailable', 'the registry does not answer');
  if (!stored) throw new HttpError('limit_reached', `${MAX_BANS} ids are banned`);
  await kick(shards, registry, id, reason, 'ban').catch((error: unknown) => {
    if (!(error instanceof HttpError && error.code === 'not_found')) throw error;
  });
}

export async function unban(registry: Registry, id: string): Promise<void> {
  if (!(await registry.unban(id).then(() => true, ignoreOutage)))
    throw new HttpError('unavailable', 'the registry does not answer');
}

/** A resume can take the avatar up while it is being removed. The registry knows, and the kick then follows it. */
export async function kick(
  shards: ShardCaller,
  registry: Registry,
  id: string,
  reason: string,
  kind: 'kick' | 'ban' = 'kick',
): Promise<void> {
  const endOrphansResume = async ({ proxyLinked, record }: Located): Promise<void> => {
    if (!proxyLinked && !(await registry.release(id, record.connection).then(() => true, ignoreOutage)))
      throw new HttpError('unavailable', "neither the avatar's proxy nor the registry answers");
  };
  const remove = async (): Promise<number> =>
    (await command(shards, id, { $case: kind, value: reason }, endOrphansResume)).record.connection;

  let connection = await remove();
  for (const patience = shards.patience(); ; ) {
    // The proxy does so too, and goes on trying through an outage, but may not have finished.
    const resumedBy = await registry.release(id, connection).catch(ignoreOutage);
    if (resumedBy === undefined) return;
    await patience.wait('the avatar keeps resuming');
    connection = await remove().catch((error: unknown) => {
      if (error instanceof HttpError && error.code === 'not_found') return resumedBy;
      throw error;
    });
  }
}

/** Tries the next shard as soon as one fails or is late. A proxy carries out a ticket once, however often it comes. */
async function passThroughAny(shards: ShardCaller, message: Command, first: number): Promise<Receipt | undefined> {
  const { list } = shards;
  const attempts: Promise<Receipt>[] = [];
  for (let attempt = 0; attempt < Math.min(ANNOUNCE_ATTEMPTS, list.length); attempt++) {
    const asked = shards.ask(list[(first + attempt) % list.length], PASS_COMMAND, message);
    attempts.push(asked.then((receipt) => receipt ?? Promise.reject(new Error('no receipt'))));
    const receipt = await Promise.race([Promise.any(attempts).catch(() => undefined), delay(shards.clock, LATE_MS)]);
    if (receipt) return receipt;
  }
  return Promise.any(attempts).catch(() => undefined);
}

export async function announce(
  shards: ShardCaller,
  registry: Registry,
  proxies: string[],
  { data, place, ...audience }: AnnounceBody,
): Promise<{ avatars: number; missedProxies: string[] }> {
  const circle = place && { ...readPosition(place, await worldGeometry(shards), 'body/place'), radius: place.radius };
  const message = {
    ticket: randomUUID(),
    avatar: '',
    action: { $case: 'announce', value: { data: encodeJson(data), place: circle, ...audience } },
  } as const;
  const holder =
    audience.to !== undefined && shards.large && (await registry.holderOf(audience.to).catch(ignoreOutage));
  if (holder && (await passThroughAny(shards, { ...message, proxy: holder }, proxies.indexOf(holder) + 1))?.avatars)
    return { avatars: 1, missedProxies: [] };
  const receipts = await Promise.all(
    proxies.map((proxy, index) => passThroughAny(shards, { ...message, proxy }, index)),
  );
  if (!receipts.some(Boolean)) throw new HttpError('unavailable', 'no proxy answers');
  return {
    avatars: receipts.reduce((sum, receipt) => sum + (receipt?.avatars ?? 0), 0),
    missedProxies: proxies.filter((_, index) => !receipts[index]),
  };
}
