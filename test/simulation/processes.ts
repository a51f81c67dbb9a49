import { Coordinator, ObjectRelay } from '@kiwano/objects';
import { emptyPacket, routeInserts, Shard } from '@kiwano/overlay';
import { Lookout, Relay } from '@kiwano/relay';
import { SILENCE_MS } from '@kiwano/rpc';
import {
  emptyFrameBatch,
  emptyInputBatch,
  FrameBatch,
  InputBatch,
  PeerPacket,
  relaysPerTick,
} from '@kiwano/rpc/messages';
import type { Dice } from './dice.ts';
import type { Fleet } from './fleet.ts';
import { Process } from './network.ts';

const TICK_MS = 100;
const PUBLISH_LEAD_MS = 12;
const FLUSH_MS = 25;

/** The real shard logic, driven as its service drives it. */
export class ShardProcess extends Process {
  shard: Shard;
  draining = false;
  readonly #coordinator: Coordinator;
  readonly #fleet: Fleet;
  /** How far its wall clock is off. */
  readonly #skewMs: number;

  constructor(id: string, fleet: Fleet) {
    super(id, fleet.clock, fleet.dice);
    this.#fleet = fleet;
    this.#skewMs = fleet.dice.between(0, fleet.maxSkewMs);
    this.shard = this.#create();
    const send = (to, codec, message) => fleet.network.send(this, to, codec.encode(message).finish());
    this.#coordinator = new Coordinator(id, fleet.settings, {
      toPeer: (to, objects) => send(to, PeerPacket, { ...emptyPacket(), objects }),
      toProxy: (to, objects) => send(to, FrameBatch, { ...emptyFrameBatch(), objects }),
      toStore: (request) =>
        fleet.depot.exchange(this, request, (reply) => this.#coordinator.fromStore(reply, this.nowMs)),
      due: () => this.clock.after(0, () => this.step(() => this.#coordinator.flush(this.nowMs))),
      zone: () => this.shard.summary(),
    });
    this.#schedule();
  }

  /** A frozen process counts as draining from the signal on, or a fleet could lose its last shard unnoticed. */
  drain() {
    this.draining = true;
    this.step(() => this.shard.drain(this.nowMs));
  }

  linkUp(other: Process) {
    const event = other instanceof ShardProcess ? 'peerUp' : 'proxyUp';
    for (const machine of [this.#coordinator, this.shard]) machine[event](other.id, this.nowMs);
  }

  linkDown(other: Process) {
    const event = other instanceof ShardProcess ? 'peerDown' : 'proxyDown';
    for (const machine of [this.#coordinator, this.shard]) machine[event](other.id, this.nowMs);
  }

  receive(other: Process, bytes: Uint8Array) {
    const [event, codec] = other instanceof ShardProcess ? ['fromPeer', PeerPacket] : ['fromProxy', InputBatch];
    const message = codec.decode(bytes);
    (message.objects ? this.#coordinator : this.shard)[event](other.id, message.objects ?? message, this.nowMs);
  }

  protected override woke(afterMs: number) {
    if (afterMs <= SILENCE_MS) return;
    this.#fleet.network.hangUp(this);
    this.shard = this.#create();
    if (this.draining) this.drain();
  }

  #create() {
    const { network, settings } = this.#fleet;
    return new Shard(this.id, settings, {
      toPeer: (to, packet) => network.send(this, to, PeerPacket.encode(packet).finish()),
      toProxy: (to, batch) => network.send(this, to, FrameBatch.encode(batch).finish()),
    });
  }

  #schedule() {
    const { clock } = this;
    const dueMs = (Math.floor((clock.nowMs + this.#skewMs + PUBLISH_LEAD_MS) / TICK_MS) + 1) * TICK_MS - this.#skewMs;
    clock.at(dueMs - PUBLISH_LEAD_MS, () => this.step(() => this.shard.publish(this.nowMs)));
    clock.at(dueMs, () => this.step(() => this.#tick()));
    const relays = relaysPerTick(this.#fleet.settings);
    for (let relay = 1; relay < relays; relay++) {
      const relayMs = dueMs - (relay * TICK_MS) / relays;
      clock.at(relayMs - PUBLISH_LEAD_MS, () => this.step(() => this.shard.publish(this.nowMs)));
      clock.at(relayMs, () => this.step(() => this.shard.relay(this.nowMs, Math.round(clock.nowMs + this.#skewMs))));
    }
  }

  #tick() {
    this.shard.tick(this.nowMs, Math.round(this.clock.nowMs + this.#skewMs), { busy: 0, lateForMs: 0 });
    this.#coordinator.tend(this.nowMs);
    if (this.draining && this.shard.drained) this.#fleet.kill(this);
    else this.#schedule();
  }
}

/** The real proxy logic. */
export class ProxyProcess extends Process {
  readonly relay: Relay;
  readonly lookout: Lookout;
  readonly objects: ObjectRelay;
  readonly #dice: Dice;

  constructor(id: string, fleet: Fleet) {
    super(id, fleet.clock, fleet.dice);
    this.#dice = fleet.dice;
    const toShard = (to, batch) => fleet.network.send(this, to, InputBatch.encode(batch).finish());
    this.lookout = new Lookout(fleet.settings, toShard);
    this.relay = new Relay(id, fleet.settings, {
      toShard,
      route: (ticket, coordinates) => {
        const shards = fleet.dispatcherUp ? routeInserts(fleet.listings, coordinates, fleet.settings.geometry) : [];
        const delayMs = fleet.dispatcherUp ? fleet.dice.between(0, 10) : 300;
        this.clock.after(delayMs, () => this.step(() => this.relay.routed(ticket, shards)));
      },
      released: () => {},
    });
    this.objects = new ObjectRelay(fleet.settings, this.relay, (to, objects) =>
      toShard(to, { ...emptyInputBatch(), objects }),
    );
    this.#flush();
  }

  linkUp(other: Process) {
    for (const machine of [this.relay, this.lookout, this.objects]) machine.shardUp(other.id);
  }

  linkDown(other: Process) {
    for (const machine of [this.relay, this.lookout, this.objects]) machine.shardDown(other.id);
  }

  receive(other: Process, bytes: Uint8Array) {
    const batch = FrameBatch.decode(bytes);
    if (batch.lookout) this.lookout.fromShard(other.id, batch, this.nowMs);
    else if (batch.objects) this.objects.fromShard(other.id, batch.objects, this.nowMs);
    else this.relay.fromShard(other.id, batch, this.nowMs, this.#dice.chance(0.1));
  }

  #flush() {
    this.relay.flush(this.nowMs);
    this.lookout.flush(this.nowMs, Math.round(this.clock.nowMs));
    this.objects.flush(this.nowMs, Math.round(this.clock.nowMs));
    this.clock.after(FLUSH_MS, () => this.step(() => this.#flush()));
  }
}
