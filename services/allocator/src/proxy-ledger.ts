import type { Member, ProxyReport } from '@kiwano/registry';
import { chooseProxy } from './choose-proxy.ts';

interface Entry extends Member<'proxy'> {
  /** Clients sent to it that its last report may not count. */
  expected: number;
  sentSincePoll: number;
}

/** The proxies' reports plus what was handed out since, so that a rush between two reports spreads evenly. */
export class ProxyLedger {
  #entries: Entry[] = [];

  update(reports: readonly Member<'proxy'>[]): void {
    const before = new Map(this.#entries.map((entry) => [entry.id, entry]));
    this.#entries = reports.map((report) => {
      const old = before.get(report.id);
      // A new report was made at some time after the previous poll, so it may miss whoever was sent since.
      const expected = old?.reportedAt === report.reportedAt ? old.expected : (old?.sentSincePoll ?? 0);
      return { ...report, expected, sentSincePoll: 0 };
    });
  }

  allocate(): ProxyReport | undefined {
    const entry = chooseProxy(this.#entries);
    if (entry) {
      entry.expected++;
      entry.sentSincePoll++;
    }
    return entry;
  }
}
