import { FrameKind, type Sighting } from '@kiwano/rpc/messages';
import type { Hosting } from '../avatar.ts';
import { HOSTED } from '../avatar-table.ts';
import { NO_SLOT } from '../handles.ts';
import type { ShardState } from '../shard-state.ts';
import { Beliefs } from './beliefs.ts';
import { EXPIRED, entryOf } from './entry.ts';
import { Fog } from './fog.ts';
import { GroupDiff } from './group-diff.ts';
import { HopRates } from './hop-rates.ts';
import { News, Report } from './kernel.ts';
import { EVERY_HOP, OwnWriter } from './own-writer.ts';
import { SharedWriter } from './shared-writer.ts';

/** The part of a tick that brings every view up to the graph, and writes each client's differences. */
export class ViewUpdater {
  readonly #shard: ShardState;
  readonly #diff: GroupDiff;
  readonly #shared: SharedWriter;
  readonly #own: OwnWriter;
  readonly #rates: HopRates | undefined;
  /** For a client that needs its own only to catch up. */
  readonly #passingBeliefs = new Beliefs();
  /** For this many ticks after a change, somebody may linger or be owed a position. */
  readonly #settlingTicks: number;
  #quietTicks = Infinity;

  constructor(shard: ShardState) {
    const { settings } = shard;
    const lingerTicks = Math.round((settings.lingerMs * settings.tickHz) / 1000);
    this.#shard = shard;
    const fog = settings.range === undefined ? undefined : new Fog(shard, settings.range);
    this.#diff = new GroupDiff(shard, fog, lingerTicks);
    this.#shared = new SharedWriter(shard);
    this.#own = new OwnWriter(shard);
    this.#rates = settings.hopHz && new HopRates(shard, this.#own, settings.hopHz, fog);
    this.#settlingTicks = lingerTicks + (this.#rates?.slowestBeats ?? 0);
  }

  tick(elapsedTicks: number): void {
    const { table, carriers } = this.#shard;
    this.#quietTicks = table.changed.length > 0 || carriers.deserted ? 0 : this.#quietTicks + 1;
    if (this.#quietTicks <= this.#settlingTicks) {
      carriers.begin();
      if (table.hostedCount > 0) this.#updateViews(elapsedTicks);
      else table.entryAt.fill(0);
      carriers.write(this.#own, this.#rates);
    }
    carriers.answer();
  }

  #updateViews(elapsedTicks: number): void {
    const { table, views, carriers } = this.#shard;
    const { changed, needsCatchUp, owner, carrier } = table;
    // Those who traveled together share most of their sightings, and finding an id is slow.
    const found = new Map<Sighting, number>();
    for (const slot of changed) if (needsCatchUp[slot] && owner[slot] === HOSTED) this.#inherit(slot, found);
    const shared = this.#shared;
    shared.begin();
    this.#rates?.nextBeat();
    this.#diff.begin(shared.moves, this.#rates ? () => 0 : (slot) => shared.encodeMove(slot));
    for (let count = this.#diff.next(elapsedTicks); count > 0; count = this.#diff.next(elapsedTicks)) {
      const { members } = views.kernel.regions;
      for (let member = 0; member < count; member++) {
        if (carrier[members[member]] !== 0) carriers.include(members[member], this.#rates);
        else if (this.#rates || needsCatchUp[members[member]]) this.#writeOwn(members[member], member);
        else shared.write(members[member], member);
      }
    }
  }

  /** Between ticks. It does nothing unless the world has rates by hop. */
  relay(): void {
    if (this.#shard.table.changed.length > 0 || this.#quietTicks <= this.#settlingTicks) this.#rates?.relay();
  }

  /** Sets up the view that a client has from an earlier host, or the empty one that a reset leaves. */
  #inherit(slot: number, found: Map<Sighting, number>): void {
    const { table, views } = this.#shard;
    const hosting = table.bySlot[slot].hosting as Hosting;
    table.viewLength[slot] = 0;
    if (hosting.reset || !hosting.inherited) return;
    const { sightings, ages } = hosting.inherited;
    views.reserve(slot, sightings.length);
    for (let place = 0; place < sightings.length; place++) {
      let other = found.get(sightings[place]);
      if (other === undefined) {
        other = table.get(sightings[place].id)?.slot ?? NO_SLOT;
        found.set(sightings[place], other);
      }
      // Nobody is its own neighbor, so the viewer's slot can stand for one who is not known here.
      views.append(slot, other === NO_SLOT ? entryOf(slot, EXPIRED) : entryOf(other, ages[place]));
    }
  }

  #writeOwn(slot: number, member: number): void {
    const { table, views, routes } = this.#shard;
    const hosting = table.bySlot[slot].hosting as Hosting;
    const own = this.#own;
    const catchingUp = table.needsCatchUp[slot];
    if (this.#rates) hosting.beliefs ??= new Beliefs();
    const beliefs = hosting.beliefs ?? this.#passingBeliefs;
    if (catchingUp) beliefs.adopt((!hosting.reset && hosting.inherited?.sightings) || []);
    const { entries, reports, leaves } = views.kernel.regions;
    const [start, report] = [table.viewStart[slot], Report.size * member];
    const firstLeave = reports[report + Report.leavesStart];
    const left = leaves.subarray(firstLeave, firstLeave + reports[report + Report.leaveCount]);
    own.membership(entries, start, table.viewLength[slot], beliefs, left);
    if (this.#rates) own.hops(this.#rates.hopsOf(slot), beliefs);
    own.moves(entries, start, beliefs, this.#rates?.dueFor(table.session[slot]) ?? EVERY_HOP);
    if (catchingUp || reports[report + Report.news] & News.state) own.states(entries, start, beliefs);
    if (catchingUp) {
      own.builder.reset = hosting.reset;
      // The proxy learns of a new host from its first frame, so there must be one.
      if (!hosting.reset) routes.beginFrame(slot, FrameKind.present, 0);
      hosting.reset = false;
      hosting.inherited = undefined;
      table.needsCatchUp[slot] = 0;
    }
    own.finish(slot);
  }
}
