import { SETTINGS } from '@kiwano/features';
import { ServerDecoder } from '@kiwano/protocol';
import type { Sessions } from '@kiwano/proxy-core';
import { featureEnvelope } from '@kiwano/rpc/messages';
import { Shard } from '../../packages/shard-core/src/shard.ts';
import { asBatch, asNote, bareSessions } from './envelopes.ts';
import { NO_METER } from './virtual-time.ts';

const NO_STATE = new Uint8Array(0);

/** What a client would be sent. */
export class Recorder {
  readonly messages = [];
  readonly view = new Set<string>();
  queuedBytes = 0;
  unixMs = 0;
  closeCode: number | undefined;
  readonly #decoder = new ServerDecoder();

  write(records) {
    for (const message of this.#decoder.decode(records)) {
      this.messages.push(message);
      for (const id of message.leave ?? []) this.view.delete(id);
      for (const { id } of message.enter ?? []) this.view.add(id);
    }
  }

  close(code) {
    this.closeCode = code;
  }

  all(type) {
    return this.messages.filter((message) => message.type === type);
  }
}

/** One feature on a proxy, and on shards that do not know each other, so that every avatar stays where it is put. */
export class Rig {
  readonly sessions: Sessions;
  /** The feature's part on the proxy. */
  readonly part;
  /** The feature's messages either way, each with its shard. */
  readonly requests = [];
  readonly reports = [];
  readonly #shards = new Map<string, Shard>();
  readonly #hosts: string[] = [];
  #nowMs = 0;
  #logins = 0;

  constructor(feature, given = {}, shards = ['a']) {
    const world = {
      k: 1,
      lingerMs: 0,
      resumeGraceMs: 1000,
      outlineResolution: 8,
      maxQueuedBytes: 1e6,
      maxStallMs: 5000,
    };
    const settings = { ...SETTINGS.defaults('dev'), ...world, ...given };
    this.sessions = bareSessions('proxy', settings, {
      toShard: (id, batch) => this.#shards.get(id).fromProxy('proxy', asBatch(batch), this.#nowMs),
      route: (ticket) => this.sessions.routed(ticket, this.#hosts.splice(0)),
    });
    const toShard = (id, codec, message) => {
      const envelope = featureEnvelope(feature.name, codec, message);
      this.requests.push({ shard: id, ...codec.decode(envelope.body.value.payload) });
      this.#shards.get(id).fromProxy('proxy', envelope, this.#nowMs);
    };
    this.part = feature.proxy({
      settings,
      clock: { nowMs: () => this.#nowMs },
      meter: NO_METER,
      toShard,
      links: this.sessions.links,
    });

    for (const id of shards) {
      const toProxy = (_, { body }) => {
        if (body.$case === 'batch') return this.sessions.fromShard(id, body.value, this.#nowMs);
        this.reports.push({ shard: id, payload: body.value.payload });
        this.part.fromShard(id, body.value.payload);
      };
      this.#shards.set(
        id,
        new Shard(id, settings, { toPeer() {}, toProxy }, [{ name: feature.name, create: feature.shard }]),
      );
      this.#shards.get(id).proxyUp('proxy', 0);
      this.#shards.get(id).fromProxy('proxy', asNote(), 0);
      this.sessions.links.up(id);
      this.part.shardUp(id);
    }
    this.run(100);
  }

  join(id, x, y, { shard = 'a', featured = false } = {}) {
    const outlet = { queuedBytes: 0, unixMs: 0, write() {}, close() {} };
    this.#hosts.push(shard);
    const session = this.sessions.add({ id, connection: ++this.#logins, pose: { x, y }, state: NO_STATE, outlet });
    session.setTraits({ unlinked: featured || undefined });
    return session;
  }

  crash(id) {
    this.#shards.delete(id);
    this.sessions.links.lose(id);
    this.part.shardDown(id);
  }

  run(forMs) {
    for (const endMs = this.#nowMs + forMs; this.#nowMs < endMs; ) {
      this.#nowMs += 100;
      this.sessions.flush(this.#nowMs);
      this.part.flush(this.#nowMs, this.#nowMs);
      for (const shard of this.#shards.values()) shard.tick(this.#nowMs, this.#nowMs, { busy: 0, lateForMs: 0 });
    }
  }
}
