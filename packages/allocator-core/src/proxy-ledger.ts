import type { Member, ProxyReport } from '@kiwano/registry/pure';
import { chooseProxy, chooseProxyAt } from './choose-proxy.ts';
import { PlaceOrder } from './place-order.ts';

/** A proxy that is still empty this many reports after clients were sent to it is probably out of their reach. */
const UNREACHED_AFTER_REPORTS = 2;

/** It is offered to one client in so many, which shows when it can be reached. */
const PROBE_EVERY = 8;

interface Entry
  extends Pick<Member<'proxy'>, 'id' | 'url' | 'accepting' | 'connections' | 'avatars' | 'places' | 'reportedAt'> {
  /** Clients sent to it that its last report may not count. */
  expected: number;
  sentSincePoll: number;
  /** Its reports without a connection since a client was sent to it. Undefined if none was. */
  emptyReports: number | undefined;
}

/** The proxies' reports plus what was handed out since, so that a rush between two reports spreads evenly. */
export class ProxyLedger {
  #entries: Entry[] = [];
  /** Made when it is first needed after a change. */
  #order: PlaceOrder<Entry> | undefined;
  #allocations = 0;

  update(reports: readonly Member<'proxy'>[]): void {
    const before = new Map(this.#entries.map((entry) => [entry.id, entry]));
    this.#entries = reports.map((report) => {
      const old = before.get(report.id);
      // A new report was made at some time after the previous poll, so it may miss whoever was sent since.
      const same = old?.reportedAt === report.reportedAt;
      const expected = same ? old.expected : (old?.sentSincePoll ?? 0);
      const waiting = report.connections === 0 ? old?.emptyReports : undefined;
      const emptyReports = waiting === undefined || same ? waiting : waiting + 1;
      const places = report.places?.length || expected === 0 ? report.places : old?.places;
      // A spread would give each entry a shape of its own, which makes a pass over hundreds of them many times slower.
      const { id, url, accepting, connections, avatars, reportedAt } = report;
      return { id, url, accepting, connections, avatars, reportedAt, places, expected, sentSincePoll: 0, emptyReports };
    });
    this.#order = undefined;
  }

  /**
   * `failed` tells the URL that the client could not open. That proxy is named only if no other has room. `place` is
   * the client's `placeKey`.
   */
  allocate(failed: (url: string) => boolean = () => false, place?: string): ProxyReport | undefined {
    const probing = ++this.#allocations % PROBE_EVERY === 0;
    const others = this.#entries.filter(({ url }) => !failed(url));
    const reached = others.filter(({ emptyReports = 0 }) => probing || emptyReports < UNREACHED_AFTER_REPORTS);
    const best = place === undefined ? chooseProxy(reached) : chooseProxyAt(reached, this.#placeOrder(), place);
    const entry = best ?? chooseProxy(others) ?? chooseProxy(this.#entries);
    if (entry) {
      entry.expected++;
      entry.sentSincePoll++;
      entry.emptyReports ??= 0;
      if (place !== undefined && !entry.places?.length) [entry.places, this.#order] = [[place], undefined];
    }
    return entry;
  }

  #placeOrder(): PlaceOrder<Entry> {
    this.#order ??= new PlaceOrder(
      this.#entries,
      this.#entries.filter(({ accepting }) => accepting),
    );
    return this.#order;
  }
}
