// A Colyseus server that gives each client the same view as Kiwano does, ten times a second.
import { Room, Server } from '@colyseus/core';
import { Encoder, StateView } from '@colyseus/schema';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { ByteReader, Section } from '@kiwano/protocol';
import { FrameKind, PackedReader } from '@kiwano/rpc/messages';
import { freePort } from '@kiwano/runtime/testing';
import { cpuMs, Lockstep } from '../../support/lockstep.ts';
import { TICK_MS } from '../measure.ts';
import { MOVE, Player, STATE, World } from './colyseus-state.ts';

/** One buffer holds the patches of all clients. */
Encoder.BUFFER_SIZE = 16 * 1024 * 1024;

/** The time that Kiwano's kernel has taken to find the views, which the room gets for free. */
let kernelMs = 0;

class WorldRoom extends Room {
  readonly #lockstep = new Lockstep({ shards: 1, onBatch: ({ frames }) => this.#followViews(frames) });
  /** By the overlay's index. `seen` is in the overlay's order. */
  readonly #members = [];
  readonly #moved = new Set<number>();
  /** Who has left or entered whose view in this tick. */
  readonly #changes: [view: StateView, change: 'add' | 'remove', player: InstanceType<typeof Player>][] = [];

  override onCreate() {
    this.state = new World();
    this.autoDispose = false;
    this.setSimulationInterval(() => {
      this.#findViews();
      for (const [view, change, player] of this.#changes.splice(0)) view[change](player);
      this.broadcastPatch();
    }, TICK_MS);
    // Patching straight after the tick spares it a wait for a second timer.
    this.patchRate = null;
    this.onMessageBytes(MOVE, ({ userData: { index, player } }, bytes) => {
      const reader = new ByteReader(bytes);
      player.x = reader.signed();
      player.y = reader.signed();
      if (!reader.done) player.heading = reader.signed();
      this.#moved.add(index);
    });
    this.onMessageBytes(STATE, ({ userData: { player } }, bytes) => {
      player.state = new ByteReader(bytes).text();
    });
  }

  override onJoin(client, { id, x, y }) {
    const player = new Player({ x, y });
    this.state.players.set(id, player);
    client.view = new StateView();
    client.userData = { index: this.#members.length, player };
    this.#members.push({ view: client.view, player, seen: [] });
    this.#lockstep.insert({ id: String(client.userData.index), x, y }, 0);
  }

  #findViews() {
    const startMs = cpuMs();
    for (const index of this.#moved) {
      const { x, y } = this.#members[index].player;
      this.#lockstep.move(index, x, y);
    }
    this.#moved.clear();
    this.#lockstep.tick();
    kernelMs += cpuMs() - startMs;
  }

  /** Reads only who left and entered. */
  #followViews(frames: Uint8Array) {
    for (const frame = new PackedReader(frames); frame.next(); ) {
      if (frame.kind !== FrameKind.update) continue;
      const { view, seen } = this.#members[frame.session];
      const sections = frame.varint();
      for (let left = sections & Section.leave && frame.varint(), place = 0; left > 0; left--) {
        place += frame.varint();
        this.#changes.push([view, 'remove', seen.splice(place, 1)[0]]);
      }
      for (let left = sections & Section.enter && frame.varint(); left > 0; left--) {
        frame.varint();
        const { player } = this.#members[Number(frame.text())];
        frame.signed();
        frame.signed();
        seen.push(player);
        this.#changes.push([view, 'add', player]);
      }
    }
  }
}

const port = await freePort();
const server = new Server({ transport: new WebSocketTransport({ pingInterval: 15_000 }), greet: false });
server.define('world', WorldRoom);
await server.listen(port, '127.0.0.1');
process.send(port);
process.on('message', () => process.send(kernelMs));
process.on('disconnect', () => process.exit());
