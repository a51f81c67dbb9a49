import { Shard } from '@kiwano/overlay';
import { ServerDecoder } from '@kiwano/protocol';
import { Lookout, Relay } from '@kiwano/relay';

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

  show(record) {
    this.write(record);
  }

  close(code) {
    this.closeCode = code;
  }

  all(type) {
    return this.messages.filter((message) => message.type === type);
  }
}

/** A proxy's state machines, and shards that do not know each other, so that every avatar stays where it is put. */
export class Rig {
  readonly relay: Relay;
  readonly lookout: Lookout;
  /** All that went either way for cameras and the far crowd. */
  readonly requests = [];
  readonly reports = [];
  readonly #shards = new Map<string, Shard>();
  readonly #hosts: string[] = [];
  #nowMs = 0;
  #logins = 0;

  constructor(given = {}, shards = ['a']) {
    const world = { k: 1, tickHz: 10, lingerMs: 0, resumeGraceMs: 1000, outlineResolution: 8 };
    const settings = { ...world, maxWatched: 2000, densityCell: 10, maxQueuedBytes: 1e6, maxStallMs: 5000, ...given };
    const toShard = (id, batch) => {
      if (batch.lookout) this.requests.push({ shard: id, ...batch.lookout });
      this.#shards.get(id).fromProxy('proxy', batch, this.#nowMs);
    };
    const route = (ticket) => this.relay.routed(ticket, this.#hosts.splice(0));
    this.relay = new Relay('proxy', settings, { toShard, route, released: () => {} });
    this.lookout = new Lookout(settings, toShard);
    for (const id of shards) {
      const toProxy = (_, batch) => {
        if (batch.lookout) this.reports.push({ shard: id, ...batch.lookout });
        for (const machine of [this.relay, this.lookout]) machine.fromShard(id, batch, this.#nowMs);
      };
      this.#shards.set(id, new Shard(id, settings, { toPeer: () => {}, toProxy }));
      this.#shards.get(id).proxyUp('proxy', 0);
      for (const machine of [this.relay, this.lookout]) machine.shardUp(id);
    }
    this.run(100);
  }

  join(id, x, y, { shard = 'a', featured = false } = {}) {
    const outlet = { queuedBytes: 0, unixMs: 0, write: () => {}, close: () => {} };
    this.#hosts.push(shard);
    return this.relay.admit({ id, connection: ++this.#logins, pose: { x, y }, state: NO_STATE, outlet, featured });
  }

  crash(id) {
    this.#shards.delete(id);
    for (const machine of [this.relay, this.lookout]) machine.shardDown(id);
  }

  run(forMs) {
    for (const endMs = this.#nowMs + forMs; this.#nowMs < endMs; ) {
      this.#nowMs += 100;
      this.relay.flush(this.#nowMs);
      this.lookout.flush(this.#nowMs, this.#nowMs);
      for (const shard of this.#shards.values()) shard.tick(this.#nowMs, this.#nowMs, { busy: 0, lateForMs: 0 });
    }
  }
}
