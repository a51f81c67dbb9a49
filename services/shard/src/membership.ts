import {
  type Announcement,
  keepAnnounced,
  type Listing,
  type Registry,
  type ShardReport,
  type Watch,
  watchMembers,
} from '@kiwano/registry/pure';
import type { Log } from '@kiwano/runtime/pure';

/** Keeps a shard listed, unless the shards that were there first compute other neighborhoods than it would. */
export class Membership {
  readonly #registry: Registry;
  readonly #log: Log;
  readonly #report: () => ShardReport;
  readonly #watch: Watch;
  #announcement: Announcement | undefined;
  #refusing = false;

  /** `onOlder` gets the shards that this one must dial. Younger ones dial it. */
  constructor(registry: Registry, log: Log, report: () => ShardReport, onOlder: (shards: Listing<'shard'>[]) => void) {
    this.#registry = registry;
    this.#log = log;
    this.#report = report;
    this.#watch = watchMembers(registry, 'shard', (shards) => onOlder(this.#admit(shards)));
  }

  get announced(): boolean {
    return this.#announcement?.announced ?? false;
  }

  announceNow(): void {
    this.#announcement?.announceNow();
  }

  async stop(): Promise<void> {
    await this.#watch.stop();
    await this.#announcement?.stop();
  }

  #admit(shards: Listing<'shard'>[]): Listing<'shard'>[] {
    const { id, geometry, k } = this.#report();
    const differing = shards.find(
      (other) => (other.id < id || !this.#announcement) && (other.geometry !== geometry || other.k !== k),
    );
    if (!differing) {
      this.#refusing = false;
      this.#announcement ??= keepAnnounced(this.#registry, 'shard', this.#report);
      return shards.filter((other) => other.id < id);
    }
    if (!this.#refusing) {
      this.#log.error(
        `not joining: the shard at ${differing.address} has --geometry ${differing.geometry} --k ${differing.k}, and this one ` +
          `--geometry ${geometry} --k ${k}. Match them, stop the others first, or use another --world`,
      );
    }
    this.#refusing = true;
    void this.#announcement?.stop();
    this.#announcement = undefined;
    return [];
  }
}
