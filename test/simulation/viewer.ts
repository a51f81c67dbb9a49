import assert from 'node:assert/strict';
import { ServerDecoder, type ServerMessage, toSteps, type Update } from '@kiwano/protocol';
import type { Onlooker, Outlet } from '@kiwano/relay';
import type { StepArea } from '@kiwano/rpc/messages';
import { inUnits } from './areas.ts';
import type { Identity } from './identity.ts';
import type { ProxyProcess } from './processes.ts';

/** A client's socket. It checks each update against the protocol's promises as it comes. */
export abstract class Viewer implements Outlet {
  readonly name: string;
  readonly proxy: ProxyProcess;
  /** With no welcome to name the sphere, positions stay `x` and `y`. */
  readonly view = new Map<string, { x: number; y: number; heading?: number; state: number; hop?: number }>();
  readonly objects = new Map();
  /** The version of each state of an object that it was shown. */
  readonly shown: [token: number, version: number][] = [];
  /** Enters and leaves. */
  changes = 0;
  resets = 0;
  online = true;
  closeCode: number | undefined;
  queuedBytes = 0;
  unixMs = 0;
  /** The far crowd: what it asked for, and the last grid since. */
  density: { area: StepArea; grid?: Extract<ServerMessage, { type: 'density' }> } | undefined;
  protected readonly everyone: Map<string, Identity>;
  protected abstract readonly onlooker: Onlooker;
  readonly #decoder = new ServerDecoder();
  #time = 0;

  constructor(name: string, proxy: ProxyProcess, everyone: Map<string, Identity>) {
    this.name = name;
    this.proxy = proxy;
    this.everyone = everyone;
  }

  watchDensity(area: StepArea | undefined) {
    this.density = area && { area };
    if (area) this.proxy.lookout.farCrowd.watch(this.onlooker, inUnits(area));
    else this.proxy.lookout.farCrowd.end(this.onlooker);
  }

  close(code?: number) {
    this.online = false;
    this.closeCode = code;
    this.watchDensity(undefined);
  }

  write(records: Uint8Array) {
    for (const message of this.#decoder.decode(records)) {
      if (message.type === 'update') this.update(message);
      else if (message.type !== 'density') this.receive(message);
      else if (this.density) this.density.grid = message;
    }
  }

  /** How the view differs from these avatars as they are, if it does. */
  viewFault(expected: Identity[], hopOf: (identity: Identity) => number | undefined = () => undefined) {
    const { name, view } = this;
    if (view.size !== expected.length)
      return `${name} sees [${[...view.keys()].sort()}], not [${expected.map(({ id }) => id).sort()}]`;
    for (const identity of expected) {
      const { id, heading, state, shown } = identity;
      const [seen, hop] = [view.get(id), hopOf(identity)];
      const placed = seen && toSteps(seen.x) === shown.x && toSteps(seen.y) === shown.y;
      if (!placed || seen.heading !== heading || seen.state !== state || seen.hop !== hop)
        return `${name} has ${JSON.stringify(seen)} for ${JSON.stringify({ id, ...shown, heading, state, hop })}`;
    }
    return undefined;
  }

  protected abstract receive(message: ServerMessage): void;

  protected update({ time, reset, leave = [], enter = [], move = [], state = [], hop = [], objects }: Update) {
    this.check(time >= this.#time, () => 'saw time run backwards');
    this.#time = time;
    if (reset) this.view.clear();
    if (reset) this.resets++;
    if (reset) this.objects.clear();
    if (objects) this.#takeObjects(objects);
    this.changes += leave.length + enter.length;
    for (const id of leave) this.check(this.view.delete(id), () => `saw ${id} leave, who was not in view`);
    for (const entry of enter) {
      this.check(!this.view.has(entry.id) && entry.id !== this.name, () => `saw ${entry.id} enter twice`);
      this.view.set(entry.id, entry);
    }
    for (const entry of [...move, ...state, ...hop]) {
      this.check(this.view.has(entry.id), () => `saw ${entry.id} change, who was not in view`);
      Object.assign(this.view.get(entry.id), entry);
    }
    for (const { id, x, y } of [...enter, ...move]) {
      this.check(
        this.everyone.get(id).places.has(`${toSteps(x)} ${toSteps(y)}`),
        () => `saw ${id} at ${x}, ${y}, where it never was`,
      );
    }
  }

  #takeObjects({ gone = [], set = [] }) {
    this.changes += gone.length + set.length;
    for (const id of gone) this.check(this.objects.delete(id), () => `saw the object ${id} go, which was not in view`);
    for (const object of set) {
      this.check(object.version >= (this.objects.get(object.id)?.version ?? 0), () => `saw ${object.id} go back`);
      this.objects.set(object.id, object);
      this.shown.push([object.state, object.version]);
    }
  }

  protected check(holds: boolean, fault: () => string) {
    if (!holds) assert.fail(`${this.name} ${fault()}`);
  }
}
