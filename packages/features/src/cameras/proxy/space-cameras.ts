import type { CameraReport } from '../messages.pb.ts';
import type { Camera } from './camera.ts';
import { CameraLink } from './camera-link.ts';

/** A proxy's cameras in one space, and what it asks of each shard for them. */
export class SpaceCameras {
  readonly cameras = new Set<Camera>();
  readonly links = new Map<string, CameraLink>();

  constructor(shards: Iterable<string>) {
    for (const id of shards) this.shardUp(id);
  }

  add(camera: Camera): void {
    if (this.cameras.size === 0) this.#askForZones(true);
    this.cameras.add(camera);
  }

  remove(camera: Camera): void {
    this.cameras.delete(camera);
    camera.end();
    if (this.cameras.size === 0) this.#askForZones(false);
  }

  shardUp(id: string): void {
    const link = new CameraLink(id);
    this.links.set(id, link);
    if (this.cameras.size > 0) link.wantsZone = true;
  }

  shardDown(id: string): void {
    const link = this.links.get(id) as CameraLink;
    this.links.delete(id);
    for (const camera of this.cameras) camera.lose(link);
  }

  read(shard: string, { updates, zone, unixMs }: CameraReport): void {
    if (this.cameras.size === 0) return;
    const link = this.links.get(shard) as CameraLink;
    if (zone) link.zone = zone;
    const byKey = new Map(updates.map((update) => [update.key, update]));
    for (const camera of this.cameras) camera.take(link, byKey, unixMs);
  }

  #askForZones(wanted: boolean): void {
    for (const link of this.links.values()) [link.wantsZone, link.zone] = [wanted, undefined];
  }
}
