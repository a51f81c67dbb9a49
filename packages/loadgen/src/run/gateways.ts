import { connectGateway, type Gateway, type GatewayAvatar } from '@kiwano/client';
import { internalPoint, type Position, toSteps } from '@kiwano/protocol';
import { seededRandom } from '../models/seeded-random.ts';
import { askSpaces, type SpaceSights } from './ask-spaces.ts';
import { type Client, RECONNECT_TIMEOUT_MS, type WorldAccess } from './client.ts';
import { CrowdError } from './crowd-error.ts';
import type { LatencyMeter } from './latency-meter.ts';
import { positionsShownIn } from './positions.ts';

/** About what one process can move and read. */
export const MAX_CARRIED = 100_000;

/** Views that a connection is asked for at once. */
const SAMPLED_VIEWS = 25;
const FETCHED_VIEWS = 1000;

interface Carried {
  avatar: GatewayAvatar<unknown, unknown, Position>;
  pose: Position;
  /** As last fetched. */
  neighbors: Map<string, Position>;
}

interface Connection {
  gateway: Gateway<unknown, unknown, Position>;
  carried: Map<string, Carried>;
}

interface Watcher {
  error(code: string): void;
  lost(who: string, ending: { code: number; reason: string }): void;
}

/** Gateway connections, to which a crowd is dealt at random. */
export class Gateways {
  watcher: Watcher | undefined;
  readonly #latency: LatencyMeter;
  readonly #connections: Connection[] = [];
  readonly #random = seededRandom(1);
  #sights: SpaceSights | undefined;

  constructor(latency: LatencyMeter) {
    this.#latency = latency;
  }

  get bytesReceived(): number {
    return this.#connections.reduce((sum, { gateway }) => sum + gateway.bytesReceived, 0);
  }

  async open({
    url,
    apiKey = '',
    codec,
    gateways = 1,
    verify,
  }: WorldAccess & { gateways?: number; verify?: object }): Promise<void> {
    if (verify) this.#sights = await askSpaces(url, apiKey);
    while (this.#connections.length < gateways) {
      const options = { token: apiKey, codec, reconnectTimeoutMs: RECONNECT_TIMEOUT_MS };
      const gateway = await connectGateway<unknown, unknown, Position>(url, options).catch((error: Error) => {
        throw new CrowdError(`a gateway could not connect: ${error.message}`);
      });
      gateway.on('move', this.#latency.onMove);
      gateway.on('error', ({ code }) => this.watcher?.error(code));
      gateway.on('remove', (removal) => this.watcher?.lost(JSON.stringify(removal.avatar.id), removal));
      gateway.on('close', (ending) => this.watcher?.lost('a gateway', ending));
      this.#connections.push({ gateway, carried: new Map() });
    }
  }

  async close(): Promise<void> {
    this.watcher = undefined;
    await Promise.all(this.#connections.map(({ gateway }) => gateway.close()));
  }

  async join(id: string, at: Position, space: string | undefined): Promise<Client> {
    const { gateway, carried } = this.#connections[Math.floor(this.#random() * this.#connections.length)];
    const avatar = await gateway.join({ id, space, ...at });
    const one: Carried = { avatar, pose: at, neighbors: new Map() };
    carried.set(id, one);
    const sight = this.#sights?.get(avatar.space);
    return {
      id,
      space: avatar.space,
      world: sight ? { ...gateway.world, ...sight } : gateway.world,
      neighbors: one.neighbors,
      bytesReceived: 0,
      move(pose: Position): void {
        one.pose = pose;
        avatar.move(pose);
      },
      leave(): Promise<void> {
        carried.delete(id);
        return avatar.leave();
      },
    };
  }

  /** Reports the sizes of a few views, as their answers come. */
  sampleViews(record: (size: number) => void): void {
    for (const { carried } of this.#connections) {
      for (const { avatar } of carried.values()) {
        if (Math.random() * carried.size < SAMPLED_VIEWS)
          avatar.view().then(
            ({ length }) => record(length),
            () => {},
          );
      }
    }
  }

  /** Fills each client's `neighbors` from its view's ids and what its gateway has been told of them. */
  async fetchViews(): Promise<void> {
    await Promise.all(this.#connections.map(fetchViews));
  }
}

async function fetchViews({ gateway, carried }: Connection): Promise<void> {
  const all = [...carried.values()];
  const unseen = new Map(gateway.neighbors);
  const show = positionsShownIn(gateway.world);
  const shown = (pose: Position): Position => {
    const { x, y } = internalPoint(pose);
    return show({ x: toSteps(x), y: toSteps(y) });
  };
  const fetchView = async ({ avatar, neighbors }: Carried): Promise<void> => {
    // While the link is down the view is empty, and so wrong.
    const ids = await avatar.view().catch(() => []);
    neighbors.clear();
    for (const id of ids) {
      const own = carried.get(id)?.pose;
      const seen = own ? shown(own) : gateway.neighbors.get(id);
      if (seen) neighbors.set(id, seen);
      if (!own) unseen.delete(id);
    }
  };
  for (let at = 0; at < all.length; at += FETCHED_VIEWS)
    await Promise.all(all.slice(at, at + FETCHED_VIEWS).map(fetchView));
  // One whom the gateway knows and none of its avatars sees is a ghost, and must fail some view.
  for (const [id, ghost] of unseen) all[0]?.neighbors.set(`${id} (in no view)`, ghost);
}
