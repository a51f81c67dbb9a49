import { subscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';
import { type Avatar, connect } from '@kiwano/client';
import { globalNeighbors } from '@kiwano/geometry';
import { MOVE_INTERVAL_MS, seededRandom } from '@kiwano/loadgen/models';
import { fromSteps, toSteps } from '@kiwano/protocol';
import { Walkers } from '../bench/measure.ts';

/** Enough senders and bytes to fill the kernel's buffers for one who does not read. */
const PESTERERS = 50;
const LARGE_MESSAGE = 'x'.repeat(8000);

interface Member {
  id: string;
  x: number;
  y: number;
  avatar?: Avatar;
}

/** SDK clients that walk, chat, come and go, and whose sockets misbehave. */
export class SoakCrowd {
  readonly counts = { stalls: 0, cuts: 0, drops: 0, resumes: 0, lostResumes: 0, rejoins: 0 };
  /** What must never happen. */
  readonly faults: string[] = [];
  readonly members: Member[];
  readonly #url: string;
  readonly #walkers: Walkers;
  readonly #random = seededRandom(1);
  readonly #sockets = new Set<Socket>();
  readonly #stalled = new Map<Socket, number>();
  /** Alone in having a known socket, so that it can be pestered while it does not read. */
  #victim: { member: Member; socket: Socket } | undefined;

  constructor(url: string, count: number) {
    this.#url = url;
    this.#walkers = new Walkers(count, MOVE_INTERVAL_MS.action);
    this.members = Array.from({ length: count }, (_, index) => this.#walkers.at(index));
    subscribe('net.client.socket', ({ socket }: { socket: Socket }) => {
      this.#sockets.add(socket.once('close', () => this.#sockets.delete(socket)));
    });
  }

  async joinAll() {
    for (let from = 0; from < this.members.length; from += 50)
      await Promise.all(this.members.slice(from, from + 50).map((member) => this.#join(member)));
  }

  walk(forMs: number) {
    this.#walkers.step(this, forMs);
  }

  move(index: number, x: number, y: number) {
    Object.assign(this.members[index], { x, y }).avatar?.move({ x: fromSteps(x), y: fromSteps(y) });
  }

  /** Call once a second. `ports` are those of the proxies. */
  misbehave(ports: number[], nowMs: number) {
    const open = [...this.#sockets].filter((socket) => ports.includes(socket.remotePort) && !this.#stalled.has(socket));
    for (let cut = 0; cut < 3; cut++, this.counts.cuts++) this.#pick(open)?.resetAndDestroy();
    this.#stall(this.#pick(open), nowMs + 1000 + 20_000 * this.#random());
    for (const [socket, untilMs] of this.#stalled)
      if (nowMs >= untilMs && this.#stalled.delete(socket)) socket.resume();
    for (let chat = 0; chat < 20; chat++) this.#pick(this.members).avatar?.send('hello');
    this.#pick(this.members).avatar?.setState({ mood: this.#random() });
    void this.#rejoin(this.#pick(this.members));
    this.#pester(open, nowMs);
  }

  readAgain() {
    for (const socket of this.#stalled.keys()) socket.resume();
    this.#stalled.clear();
  }

  /** How many views differ from one global triangulation, and how many entries name somebody who has left. */
  judge() {
    const { members } = this;
    const ids = new Set(members.map(({ id }) => id));
    const views = members.map(({ avatar }) => (avatar?.connected ? avatar.neighbors : new Map()));
    const wrong = globalNeighbors(members, 3).filter((set, viewer) => {
      const isSeen = ({ id, x, y }: Member) => {
        const seen = views[viewer].get(id);
        return seen && toSteps(seen.x) === x && toSteps(seen.y) === y;
      };
      return views[viewer].size !== set.length || !set.every((other) => isSeen(members[other]));
    });
    return {
      wrongViews: wrong.length,
      ghosts: views.flatMap((view) => [...view.keys()].filter((id) => !ids.has(id))).length,
    };
  }

  #pick<Item>(items: Item[]) {
    return items[Math.floor(this.#random() * items.length)];
  }

  #stall(socket: Socket | undefined, untilMs: number) {
    if (!socket) return;
    this.#stalled.set(socket.pause(), untilMs);
    this.counts.stalls++;
  }

  #pester(open: Socket[], nowMs: number) {
    if (!this.#victim || !this.#stalled.has(this.#victim.socket)) {
      // The socket that a move makes write is the mover's.
      const member = this.#pick(this.members);
      const written = open.map(({ bytesWritten }) => bytesWritten);
      member.avatar?.move({ x: fromSteps(member.x), y: fromSteps(member.y) });
      this.#victim = { member, socket: open.find(({ bytesWritten }, index) => bytesWritten > written[index]) };
      this.#stall(this.#victim.socket, nowMs + 14_000);
    }
    const { id } = this.#victim.member;
    for (const { avatar } of this.members.filter((other) => other.avatar?.neighbors.has(id)).slice(0, PESTERERS))
      for (let sent = 0; sent < 2; sent++) avatar.send(LARGE_MESSAGE, { to: id });
  }

  async #rejoin(member: Member) {
    const { avatar } = member;
    if (!avatar) return;
    member.avatar = undefined;
    await avatar.leave();
    member.id = `guest-${++this.counts.rejoins}`;
    await this.#join(member).catch((error) => this.faults.push(`${member.id} cannot join: ${error.message}`));
  }

  async #join(member: Member) {
    const { id, x, y } = member;
    const codec = this.#random() < 0.1 ? 'json' : 'binary';
    const avatar = await connect(this.#url, { id, x: fromSteps(x), y: fromSteps(y), codec, timeoutMs: 30_000 });
    avatar.move({ x: fromSteps(member.x), y: fromSteps(member.y) });
    member.avatar = avatar;
    avatar.on('drop', () => this.counts.drops++);
    avatar.on('reconnect', ({ resumed }) => this.counts[resumed ? 'resumes' : 'lostResumes']++);
    avatar.on('error', ({ code, message }) => code === 'bad_reply' && this.faults.push(`${id}: ${message}`));
    avatar.on('close', ({ code }) => member.avatar === avatar && this.faults.push(`${id} was closed with ${code}`));
  }
}
