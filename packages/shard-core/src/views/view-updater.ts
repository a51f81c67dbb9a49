import type { HopSearch } from '@kiwano/geometry';
import { FrameKind, type Sighting } from '@kiwano/rpc/messages';
import { NO_SLOT } from '../border/handles.ts';
import type { ProxyRoutes } from '../hosting/proxy-routes.ts';
import type { NearRule } from '../near/near-rule.ts';
import type { ShardSettings } from '../settings.ts';
import type { SpaceGraphs } from '../spaces/space-graphs.ts';
import type { Hosting } from '../table/avatar.ts';
import { type AvatarTable, HOSTED } from '../table/avatar-table.ts';
import type { PositionRounder } from '../table/position-rounder.ts';
import { ClientView } from './client-view.ts';
import { EXPIRED, entryOf } from './entry.ts';
import { GroupDiff } from './group-diff.ts';
import { HopRates } from './hop-rates.ts';
import { Report } from './kernel.ts';
import { EVERY_HOP, OwnWriter } from './own-writer.ts';
import { SharedWriter } from './shared-writer.ts';
import type { ViewRule } from './view-rule.ts';
import type { ViewSink } from './view-sink.ts';
import type { Views } from './views.ts';

interface Parts {
  settings: ShardSettings;
  table: AvatarTable;
  graph: SpaceGraphs;
  near: NearRule;
  search: HopSearch;
  views: Views;
  rounder: PositionRounder;
  routes: ProxyRoutes;
  hooks: { readonly viewRules: ViewRule[]; readonly viewSink: ViewSink | undefined };
}

/** The part of a tick that brings every view up to the graph, and writes each client's differences. */
export class ViewUpdater {
  readonly #parts: Parts;
  readonly #diff: GroupDiff;
  readonly #shared: SharedWriter;
  readonly #own: OwnWriter;
  readonly #rates: HopRates | undefined;
  /** For a client that needs its own only to catch up. */
  readonly #catchUpView = new ClientView();
  /** For this many ticks after a change, somebody may linger or be owed a position. */
  readonly #settlingTicks: number;
  #quietTicks = Infinity;

  constructor(parts: Parts) {
    const { settings } = parts;
    const lingerTicks = Math.round((settings.lingerMs * settings.tickHz) / 1000);
    this.#parts = parts;
    this.#diff = new GroupDiff(parts, lingerTicks);
    this.#shared = new SharedWriter(parts);
    this.#own = new OwnWriter(parts);
    this.#rates = settings.hopHz && new HopRates(parts, this.#own, settings.hopHz);
    this.#settlingTicks = lingerTicks + (this.#rates?.slowestBeats ?? 0);
  }

  tick(elapsedTicks: number): void {
    const { table, hooks } = this.#parts;
    this.#quietTicks = table.changed.length > 0 || table.sinkLostAvatar || table.viewsStale ? 0 : this.#quietTicks + 1;
    if (this.#quietTicks > this.#settlingTicks) return;
    hooks.viewSink?.begin();
    if (table.hostedCount > 0) this.#updateViews(elapsedTicks);
    else this.#shared.rest();
    hooks.viewSink?.write(this.#own, this.#rates);
  }

  #updateViews(elapsedTicks: number): void {
    const { table, views, hooks } = this.#parts;
    const { changed, needsCatchUp, owner, sink } = table;
    // Those who traveled together share most of their sightings, and finding an id is slow.
    const found = new Map<Sighting, number>();
    for (const slot of changed) if (needsCatchUp[slot] && owner[slot] === HOSTED) this.#inherit(slot, found);
    this.#rates?.nextBeat();
    this.#diff.begin(hooks.viewRules);
    if (!this.#rates && this.#anyOutsideSinks()) this.#shared.begin();
    else this.#shared.rest();
    for (let count = this.#diff.next(elapsedTicks); count > 0; count = this.#diff.next(elapsedTicks)) {
      const { members } = views.kernel.regions;
      let sharing = 0;
      for (let member = 0; member < count; member++) {
        if (sink[members[member]] !== 0) this.#includeInSink(members[member]);
        else if (this.#rates || needsCatchUp[members[member]]) this.#writeOwn(members[member], member);
        else sharing |= 1 << member;
      }
      if (sharing !== 0) this.#shared.write(sharing, this.#diff.enterCount);
    }
  }

  #anyOutsideSinks(): boolean {
    const { size, owner, sink } = this.#parts.table;
    for (let slot = 0; slot < size; slot++) if (owner[slot] === HOSTED && sink[slot] === 0) return true;
    return false;
  }

  /** Between ticks. It does nothing unless the world has rates by hop. */
  beat(): void {
    const { table, hooks } = this.#parts;
    if (!this.#rates || (table.changed.length === 0 && this.#quietTicks > this.#settlingTicks)) return;
    this.#rates.beat();
    hooks.viewSink?.beat(this.#own, this.#rates);
  }

  /** Sets up the view that a client has from an earlier host, or the empty one that a reset leaves. */
  #inherit(slot: number, found: Map<Sighting, number>): void {
    const { table, views } = this.#parts;
    const hosting = table.bySlot[slot].hosting as Hosting;
    if (hosting.keepsView && !hosting.inherited) return;
    table.viewLength[slot] = 0;
    if ((hosting.reset && !hosting.keepsView) || !hosting.inherited) return;
    const { sightings, ages } = hosting.inherited;
    views.reserve(slot, sightings.length);
    for (let place = 0; place < sightings.length; place++) {
      let other = found.get(sightings[place]);
      if (other === undefined) {
        other = table.get(sightings[place].id)?.slot ?? NO_SLOT;
        found.set(sightings[place], other);
      }
      // Nobody is its own neighbor, so the viewer's slot can stand for one who is not known here.
      const known = other !== NO_SLOT && table.space[other] === table.space[slot];
      views.append(slot, known ? entryOf(other, ages[place]) : entryOf(slot, EXPIRED));
    }
  }

  #includeInSink(slot: number): void {
    const { table, routes, hooks } = this.#parts;
    hooks.viewSink?.include(slot, this.#rates);
    if (!table.needsCatchUp[slot]) return;
    this.#markCaughtUp(slot);
    routes.beginFrame(slot, FrameKind.included, 0);
  }

  #markCaughtUp(slot: number): void {
    const { table } = this.#parts;
    const hosting = table.bySlot[slot].hosting as Hosting;
    hosting.reset = hosting.keepsView = false;
    hosting.inherited = undefined;
    table.needsCatchUp[slot] = 0;
  }

  #writeOwn(slot: number, member: number): void {
    const { table, views, routes } = this.#parts;
    const hosting = table.bySlot[slot].hosting as Hosting;
    const own = this.#own;
    const catchingUp = table.needsCatchUp[slot];
    if (this.#rates) hosting.clientView ??= new ClientView();
    const clientView = hosting.clientView ?? this.#catchUpView;
    if (catchingUp) clientView.adopt((!hosting.reset && hosting.inherited?.sightings) || []);
    const { entries, reports, leaves } = views.kernel.regions;
    const [start, report] = [table.viewStart[slot], Report.size * member];
    const firstLeave = reports[report + Report.leavesStart];
    const left = leaves.subarray(firstLeave, firstLeave + (hosting.reset ? 0 : reports[report + Report.leaveCount]));
    own.membership(entries, start, table.viewLength[slot], clientView, left);
    if (this.#rates) own.hops(this.#rates.hopsOf(slot), clientView);
    // One who has just come may have missed an urgent move that this shard has sent already.
    const hops = this.#rates && !catchingUp ? this.#rates.dueFor(table.session[slot]) : EVERY_HOP;
    own.moves(entries, start, clientView, hops, table.timed[slot] === 1);
    const bases = table.differences[slot] && !catchingUp ? reports[report + Report.stayCount] : 0;
    if (catchingUp || reports[report + Report.changerCount] > 0)
      own.states(entries, start, clientView, undefined, bases);
    if (catchingUp || table.anyTrusted) own.trusted(entries, start, clientView, bases);
    if (catchingUp) {
      own.builder.reset = hosting.reset;
      // The proxy learns of a new host from its first frame, so there must be one.
      if (!hosting.reset) routes.beginFrame(slot, FrameKind.present, 0);
      this.#markCaughtUp(slot);
    }
    own.finish(slot);
  }
}
