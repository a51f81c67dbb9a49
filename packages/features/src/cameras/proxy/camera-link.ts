import type { CameraChanges, Subscription, ZoneCover } from '../messages.pb.ts';

/** A shard as a proxy's cameras see it, for the life of one link. */
export class CameraLink {
  readonly id: string;
  /** Unknown until the shard has answered, which it is asked to only while there are cameras. */
  zone: ZoneCover | undefined;

  // What the next request says.
  wantsZone: boolean | undefined;
  readonly subscriptions = new Map<number, Subscription>();
  readonly endedSubscriptions: number[] = [];

  constructor(id: string) {
    this.id = id;
  }

  takeRequest(): CameraChanges | undefined {
    const { wantsZone: zone, subscriptions, endedSubscriptions } = this;
    if (zone === undefined && subscriptions.size + endedSubscriptions.length === 0) return undefined;
    const request = {
      zone,
      subscriptions: [...subscriptions.values()],
      endedSubscriptions: endedSubscriptions.splice(0),
    };
    this.wantsZone = undefined;
    subscriptions.clear();
    return request;
  }
}
