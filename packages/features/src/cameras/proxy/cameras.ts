import { type Area, type ClientMessage, DEFAULT_SPACE } from '@kiwano/protocol';
import type { ClientLink, Conversation, Outlet, ProxyContext, ProxyFeature } from '@kiwano/proxy-core';
import { CameraChanges, CameraReport } from '../messages.pb.ts';
import { Camera, type CameraTerms } from './camera.ts';
import { CameraConnection, type CameraConnectionParts } from './camera-connection.ts';
import { SpaceCameras } from './space-cameras.ts';

type Parts = CameraConnectionParts & Pick<ProxyContext, 'clock' | 'meter' | 'links' | 'toShard'>;

/** A proxy's cameras, by space. */
export class Cameras implements ProxyFeature {
  readonly #parts: Parts;
  readonly #cameras = new Set<Camera>();
  /** A space stays until the shards have been told that its last camera is gone. */
  readonly #bySpace = new Map<string, SpaceCameras>();
  readonly #shards = new Set<string>();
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
  add(outlet: Outlet, area: Area, terms: CameraTerms = { space: DEFAULT_SPACE }): Camera {
    const { settings, clock } = this.#parts;
    this.#parts.links.openAll();
    const group = this.#bySpace.get(terms.space) ?? new SpaceCameras(this.#shards);
    this.#bySpace.set(terms.space, group);
    const parts = { settings, clock, links: group.links, newKey: (): number => this.#newKey() };
    const camera = new Camera(parts, outlet, area, terms);
    group.add(camera);
    this.#cameras.add(camera);
    return camera;
  }

  remove(camera: Camera): void {
    if (this.#cameras.delete(camera)) this.#bySpace.get(camera.space)?.remove(camera);
  }

  /** Any shard may come to host somebody in a camera's area. */
  needsShard(): boolean {
    return this.size > 0;
  }

  shardUp(id: string): void {
    this.#shards.add(id);
    for (const group of this.#bySpace.values()) group.shardUp(id);
  }

  shardDown(id: string): void {
    this.#shards.delete(id);
    for (const group of this.#bySpace.values()) group.shardDown(id);
  }

  fromShard(id: string, payload: Uint8Array): void {
    const report = CameraReport.decode(payload);
    this.#bySpace.get(report.space ?? DEFAULT_SPACE)?.read(id, report);
  }

  flush(_nowMs: number, unixMs: number): void {
    if (this.size > 0) this.#parts.links.openAll();
    for (const camera of this.#cameras) camera.flush(unixMs);
    for (const [name, { cameras, links }] of this.#bySpace) {
      const space = name === DEFAULT_SPACE ? undefined : name;
      for (const link of links.values()) {
        const request = link.takeRequest();
        if (request) this.#parts.toShard(link.id, CameraChanges, { ...request, space });
      }
      if (cameras.size === 0) this.#bySpace.delete(name);
    }
  }

  #newKey(): number {
    this.#lastKey = (this.#lastKey % (2 ** 31 - 1)) + 1;
    return this.#lastKey;
  }
}
