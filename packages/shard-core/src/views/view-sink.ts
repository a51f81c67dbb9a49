import type { PackedReader } from '@kiwano/rpc/messages';
import type { ProxyRoute } from '../hosting/proxy-route.ts';
import type { HopRates } from './hop-rates.ts';
import type { OwnWriter } from './own-writer.ts';

/** Takes the views of the avatars that have a `sink`, whose clients get no updates of their own. */
export interface ViewSink {
  /** A tick calls this, then `include` for each such avatar, and then `write`. */
  begin(): void;
  include(slot: number, rates: HopRates | undefined): void;
  write(writer: OwnWriter, rates: HopRates | undefined): void;
  /** Between ticks, in a world with rates by hop. */
  beat(writer: OwnWriter, rates: HopRates): void;
  /** Takes an input of the kind `sink`. */
  receive(route: ProxyRoute, input: PackedReader): void;
}
