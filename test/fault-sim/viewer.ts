import type { StepArea } from '@kiwano/geometry';
import type { ServerMessage, Update } from '@kiwano/protocol';
import { CONTRABAND } from './game-rules.ts';
import type { Identity } from './identity.ts';
import { type Receiver, sightingFault } from './secrecy.ts';
import { Socket } from './socket.ts';

/** A connection that gets updates. It checks each against the protocol's promises as it comes. Positions are in steps. */
export abstract class Viewer extends Socket {
  readonly view = new Map<
    string,
    { x: number; y: number; heading?: number; state: number; trusted?: number; hop?: number }
  >();
  readonly objects = new Map();
  /** The version of each state of an object that it was shown. */
  readonly shown: [token: number, version: number][] = [];
  /** Enters and leaves. */
  changes = 0;
  resets = 0;
  /** The far crowd: what it asked for, and the last grid since. */
  density: { area: StepArea; grid?: Extract<ServerMessage, { type: 'density' }> } | undefined;
  /** What to do with the answer to each request that has had none. */
  readonly unanswered = new Map<number, (answer) => void>();
  #time = 0;

  request(message, onAnswer: (answer) => void = () => {}) {
    const ref = this.fleet.nextNumber();
    this.unanswered.set(ref, onAnswer);
    this.send({ ...message, ref });
  }

  watchDensity(area: StepArea | undefined) {
    this.density = area && { area };
    this.send({ type: 'density', area: area ? this.fleet.publicArea(area) : null });
  }

  /** How the view differs from these avatars as they are, if it does. */
  viewFault(expected: Identity[], hopOf: (identity: Identity) => number | undefined = () => undefined) {
    const { name, view } = this;
    if (view.size !== expected.length)
      return `${name} sees [${[...view.keys()].sort()}], not [${expected.map(({ id }) => id).sort()}]`;
    for (const identity of expected) {
      const { id, heading, state, shown } = identity;
      const trusted = identity.login.fields.trusted ?? undefined;
      const [seen, hop] = [view.get(id), hopOf(identity)];
      if (
        seen?.x !== shown.x ||
        seen.y !== shown.y ||
        seen.heading !== heading ||
        seen.state !== state ||
        (seen.trusted ?? undefined) !== trusted ||
        seen.hop !== hop
      )
        return `${name} has ${JSON.stringify(seen)} for ${JSON.stringify({ id, ...shown, heading, state, trusted, hop })}`;
    }
    return undefined;
  }

  /** Fails unless the receiver may know of these entries, whose positions it turns into steps. */
  checkSightings(entries: { id: string; x?: number; lat?: number }[], receiver: Receiver) {
    const { fleet } = this;
    for (const entry of entries) {
      if ('x' in entry || 'lat' in entry) Object.assign(entry, fleet.inSteps(entry));
      const fault = sightingFault(fleet.identities.get(entry.id), entry, receiver);
      this.check(!fault, () => fault);
    }
  }

  /** Each connection has a time of its own. */
  protected restartTime() {
    this.#time = 0;
  }

  /** Whom its updates are for. */
  protected abstract get receiver(): Receiver;

  protected receive(message: ServerMessage) {
    if (message.type === 'update') this.update(message);
    else if (message.type === 'density') Object.assign(this.density ?? {}, { grid: message });
    else if (message.ref === undefined) this.notice(message);
    else {
      const onAnswer = this.unanswered.get(message.ref);
      this.check(this.unanswered.delete(message.ref), () => `got a second answer to request ${message.ref}`);
      this.check(message.code !== 'bad_message', () => `was told: ${message.message}`);
      onAnswer?.(message);
    }
  }

  /** Takes what is neither an update nor an answer. */
  protected abstract notice(message: ServerMessage): void;

  protected update({
    time,
    reset,
    leave = [],
    enter = [],
    move = [],
    state = [],
    trusted = [],
    hop = [],
    objects,
  }: Update) {
    this.check(time >= this.#time, () => 'saw time run backwards');
    this.#time = time;
    if (reset) this.view.clear();
    if (reset) this.resets++;
    if (reset) this.objects.clear();
    if (objects) this.#takeObjects(objects);
    this.changes += leave.length + enter.length;

    this.checkSightings([...enter, ...move, ...state], this.receiver);
    for (const id of leave) this.check(this.view.delete(id), () => `saw ${id} leave, who was not in view`);
    for (const entry of enter) {
      this.check(!this.view.has(entry.id) && entry.id !== this.name, () => `saw ${entry.id} enter twice`);
      this.view.set(entry.id, entry);
    }
    for (const entry of [...move, ...state, ...trusted, ...hop]) {
      this.check(this.view.has(entry.id), () => `saw ${entry.id} change, who was not in view`);
      Object.assign(this.view.get(entry.id) ?? {}, entry);
    }
  }

  #takeObjects({ gone = [], set = [] }) {
    this.changes += gone.length + set.length;
    for (const id of gone) this.check(this.objects.delete(id), () => `saw the object ${id} go, which was not in view`);
    for (const object of set) {
      this.check(object.id !== CONTRABAND.object, () => 'saw an object that the rules refused');
      this.check(object.version >= (this.objects.get(object.id)?.version ?? 0), () => `saw ${object.id} go back`);
      this.objects.set(object.id, { ...object, ...this.fleet.inSteps(object) });
      this.shown.push([object.state, object.version]);
    }
  }
}
