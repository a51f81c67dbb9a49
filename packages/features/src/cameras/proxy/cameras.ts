import type { Area, ClientMessage } from '@kiwano/protocol';
import type { ClientLink, Conversation, Outlet, ProxyContext, ProxyFeature } from '@kiwano/proxy-core';
import { CameraChanges, CameraReport } from '../messages.pb.ts';
import { Camera } from './camera.ts';
import { CameraConnection, type CameraConnectionParts } from './camera-connection.ts';
import { CameraLink } from './camera-link.ts';

type Parts = CameraConnectionParts & Pick<ProxyContext, 'clock' | 'meter' | 'toShard'>;

/** A proxy's cameras, and what it asks of each shard for them. */
export class Cameras implements ProxyFeature {
  readonly #parts: Parts;
  readonly #cameras = new Set<Camera>();
  readonly #links = new Map<string, CameraLink>();
  #lastKey = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
    const { meter } = parts;
    const sum = (read: (camera: Camera) => number) => (): number =>
      [...this.#cameras].reduce((total, camera) => total + read(camera), 0);
    meter.gauge('kiwano_proxy_cameras', 'Cameras', () => this.size);
    meter.gauge(
      'kiwano_proxy_sampled_cameras',
      'Cameras that see only a sample',
      sum(({ sampled }) => Number(sampled)),
    );
    meter.gauge(
      'kiwano_proxy_camera_subscriptions',
      'Streams from shards to cameras',
      sum(({ shards }) => shards),
    );
  }

  get size(): number {
    return this.#cameras.size;
  }

  greet(message: ClientMessage, link: ClientLink): Conversation | undefined {
    return message.type === 'watch' ? new CameraConnection(this.#parts, this, link, message) : undefined;
  }

  /** Nothing is written to `outlet` before this returns. */
  add(outlet: Outlet, area: Area): Camera {
    if (this.size === 0) this.#askForZones(true);
    const { settings, clock } = this.#parts;
    const camera = new Camera({ settings, clock, links: this.#links, newKey: () => this.#newKey() }, outlet, area);
    this.#cameras.add(camera);
    return camera;
  }

  remove(camera: Camera): void {
    if (!this.#cameras.delete(camera)) return;
    camera.end();
    if (this.size === 0) this.#askForZones(false);
  }

  shardUp(id: string): void {
    const link = new CameraLink(id);
    this.#links.set(id, link);
    if (this.size > 0) link.wantsZone = true;
  }

  shardDown(id: string): void {
    const link = this.#links.get(id) as CameraLink;
    this.#links.delete(id);
    for (const camera of this.#cameras) camera.lose(link);
  }

  fromShard(id: string, payload: Uint8Array): void {
    if (this.size === 0) return;
    const { updates, zone, unixMs } = CameraReport.decode(payload);
    const link = this.#links.get(id) as CameraLink;
    if (zone) link.zone = zone;
    const byKey = new Map(updates.map((update) => [update.key, update]));
    for (const camera of this.#cameras) camera.take(link, byKey, unixMs);
  }

  flush(_nowMs: number, unixMs: number): void {
    for (const camera of this.#cameras) camera.flush(unixMs);
    for (const link of this.#links.values()) {
      const request = link.takeRequest();
      if (request) this.#parts.toShard(link.id, CameraChanges, request);
    }
  }

  #newKey(): number {
    this.#lastKey = (this.#lastKey % (2 ** 31 - 1)) + 1;
    return this.#lastKey;
  }

  #askForZones(wanted: boolean): void {
    for (const link of this.#links.values()) [link.wantsZone, link.zone] = [wanted, undefined];
  }
}
