import type { Member, ProxyReport } from '@kiwano/registry/pure';
import { chooseProxy } from './choose-proxy.ts';

/** A proxy that is still empty this many reports after clients were sent to it is probably out of their reach. */
const UNREACHED_AFTER_REPORTS = 2;

/** It is offered to one client in so many, which shows when it can be reached. */
const PROBE_EVERY = 8;

interface Entry extends Member<'proxy'> {
  /** Clients sent to it that its last report may not count. */
  expected: number;
  sentSincePoll: number;
  /** Its reports without a connection since a client was sent to it. Undefined if none was. */
  emptyReports: number | undefined;
}

/** The proxies' reports plus what was handed out since, so that a rush between two reports spreads evenly. */
export class ProxyLedger {
  #entries: Entry[] = [];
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
      return { ...report, expected, sentSincePoll: 0, emptyReports };
    });
  }

  /** `failed` tells the URL that the client could not open. That proxy is named only if no other has room. */
  allocate(failed: (url: string) => boolean = () => false): ProxyReport | undefined {
    const probing = ++this.#allocations % PROBE_EVERY === 0;
    const others = this.#entries.filter(({ url }) => !failed(url));
    const reached = others.filter(({ emptyReports = 0 }) => probing || emptyReports < UNREACHED_AFTER_REPORTS);
    const entry = chooseProxy(reached) ?? chooseProxy(others) ?? chooseProxy(this.#entries);
    if (entry) {
      entry.expected++;
      entry.sentSincePoll++;
      entry.emptyReports ??= 0;
    }
    return entry;
  }
}
