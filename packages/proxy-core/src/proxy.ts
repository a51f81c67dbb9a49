import { limitsOf, type WorldSettings } from '@kiwano/protocol';
import type { ProxyReport } from '@kiwano/registry/pure';
import { type FrameBatch, featureEnvelope, type LinkEvents, type ShardToProxy } from '@kiwano/rpc/messages';
import { ScopedClock } from '@kiwano/runtime/pure';
import { Admission } from './admission/admission.ts';
import { ClientConnection, type Transport } from './connection/client-connection.ts';
import type { ProxyContext, ProxyFeatureFactory } from './context.ts';
import { ProxyCounts } from './counts.ts';
import { describeWorld } from './describe-world.ts';
import type { ProxyFeature } from './feature.ts';
import { scheduleFlushes } from './flush-timer.ts';
import { Whereabouts } from './placement/whereabouts.ts';
import { OwnNews } from './player/own-news.ts';
import type { Player } from './player/player.ts';
import { Players } from './player/players.ts';
import { Requests } from './player/requests.ts';
import { ServerFields } from './player/server-fields.ts';
import { Teleports } from './player/teleports.ts';
import { Travels } from './player/travels.ts';
import { Arrivals } from './relocation/arrivals.ts';
import { Departures } from './relocation/departures.ts';
import { type SessionEvents, Sessions } from './session/sessions.ts';
import type { ShardLink } from './session/shard-link.ts';
import type { ListedShard, Uplink } from './session/shard-links.ts';

export interface ProxyOptions
  extends Pick<ProxyContext, 'id' | 'settings' | 'clock' | 'meter' | 'log' | 'registry' | 'network' | 'tokens'> {
  features: readonly ProxyFeatureFactory[];
  uplink: Uplink;
  /** Asks a dispatcher for a shard for each x and y. It gives no shards if none answers, and never rejects. */
  route(coordinates: number[], linked: string[]): Promise<string[]>;
  /** Runs work that writes to many clients, whose writes may wait until it ends. */
  gatherWrites?(work: () => void): void;
  /** As the shards have it. */
  k(): number;
}

/** All the logic of a proxy. The caller brings the clients' sockets and the links to the shards. */
export class ProxyCore implements LinkEvents<ShardToProxy> {
  readonly counts = new ProxyCounts();
  readonly sessions: Sessions;
  readonly players: Players;
  readonly departures: Departures;
  readonly #options: ProxyOptions;
  readonly #clock: ScopedClock;
  readonly #ownNews: OwnNews;
  readonly #whereabouts: Whereabouts;
  readonly #features: ProxyFeature[] = [];
  readonly #featuresByName = new Map<string, ProxyFeature>();
  readonly #connectionParts: ConstructorParameters<typeof ClientConnection>[0];
  readonly #connections = new Set<ClientConnection>();
  readonly #wake: () => void;
  /** What one turn of the event loop has read, which gRPC's flow control bounds. */
  #arrived: { shard: string; batch: FrameBatch }[] = [];

  constructor(options: ProxyOptions) {
    const { id, settings, registry, tokens } = options;
    const { counts } = this;
    const features = this.#features;
    const clock = new ScopedClock(options.clock);
    const limits = limitsOf(settings);
    const world = (): WorldSettings =>
      Object.assign(describeWorld(settings, options.k()), ...features.map(({ world }) => world));
    this.#options = options;
    this.#clock = clock;

    const sessions = new Sessions(id, settings, counts, this.#sessionEvents());
    const players = new Players({ proxy: id, settings, registry, sessions, features });
    const teleports = new Teleports({ settings, clock, sessions, players });
    const travels = new Travels({ players, teleports, features });
    const ownNews = new OwnNews({ settings });
    const serverFields = new ServerFields({ settings, clock, players, ownNews, features });
    const playing = { settings, clock, tokens, sessions, players, teleports, travels, serverFields, ownNews };
    const requests = new Requests({ ...playing, features });
    const admission = new Admission({ ...playing, id, counts, requests, features });
    const arrivals = new Arrivals({ ...playing, features });
    const departures = new Departures({ ...playing, id, counts, features });
    this.departures = departures;
    this.#ownNews = ownNews;
    this.#whereabouts = new Whereabouts({ sessions, players, departures });
    this.sessions = sessions;
    this.players = players;
    this.#connectionParts = {
      id,
      settings,
      limits,
      clock,
      counts,
      players,
      admission,
      arrivals,
      departures,
      requests,
      world,
      features,
    };

    const offered = { ...options, ...playing, limits, counts, admission, requests, world, links: sessions.links };
    for (const { name, create } of options.features) {
      const feature = create({
        ...offered,
        toShard: (shard, codec, message) => sessions.links.send(shard, featureEnvelope(name, codec, message)),
      });
      features.push(feature);
      this.#featuresByName.set(name, feature);
    }
    const isIdle = (): boolean => sessions.size === 0 && this.#connections.size === 0;
    this.#wake = scheduleFlushes(settings, clock, () => this.#flush(), isIdle);
  }

  connect(transport: Transport): ClientConnection {
    this.#wake();
    const connection: ClientConnection = new ClientConnection(this.#connectionParts, transport, () =>
      this.#connections.delete(connection),
    );
    this.#connections.add(connection);
    return connection;
  }

  /** For the proxy's report. */
  get load(): Pick<ProxyReport, 'avatars' | 'places' | 'shards'> {
    const { size, links } = this.sessions;
    return { avatars: size, places: this.#whereabouts.places, shards: [...links.keys()] };
  }

  /** The shards in the registry. */
  listShards(shards: readonly ListedShard[]): void {
    this.sessions.links.list(shards);
    this.sessions.keepLinks(this.#clock.nowMs());
  }

  readonly up = (shard: string): void => this.sessions.links.up(shard);

  readonly packet = (shard: string, { body }: ShardToProxy): void => {
    const { links, keeper } = this.sessions;
    switch (body?.$case) {
      case 'batch':
        if (this.#arrived.push({ shard, batch: body.value }) === 1) this.#clock.soon(this.#deliverGathered);
        break;
      case 'feature':
        this.#featuresByName.get(body.value.feature)?.fromShard?.(shard, body.value.payload);
        break;
      case 'unused':
        this.#deliver();
        keeper.hearUnused(links.get(shard) as ShardLink);
        break;
      case 'dial':
        links.open(body.value);
        break;
    }
  };

  /** Also for a dial that has failed. */
  readonly down = (shard: string): void => {
    this.#deliver();
    this.sessions.links.lose(shard);
    // An idle proxy flushes seldom, but must always have a home.
    this.#clock.soon(() => this.sessions.keepLinks(this.#clock.nowMs()));
  };

  /** With `keepClaims`, the registry keeps the avatars' resumes for the grace period, as the shards keep the avatars. */
  async stop({ keepClaims }: { keepClaims: boolean }): Promise<void> {
    this.sessions.flush(this.#clock.nowMs());
    const stopping = [
      this.players.claims.stop({ keep: keepClaims }),
      ...this.#features.map((feature) => feature.stop?.({ keepClaims })),
    ];
    this.#clock.stop();
    await Promise.all(stopping);
  }

  #sessionEvents(): SessionEvents {
    const features = this.#features;
    return {
      uplink: this.#options.uplink,
      shardUp: (id) => {
        for (const feature of features) feature.shardUp?.(id);
      },
      shardDown: (id) => {
        for (const feature of features) feature.shardDown?.(id);
      },
      needsShard: (id) => features.some((feature) => feature.needsShard?.(id)),
      route: async (ticket, coordinates, linked) => {
        const shards = await this.#options.route(coordinates, linked);
        this.sessions.routed(ticket, shards);
        if (shards.length > 0) this.sessions.sendInputs();
      },
      released: (session, reason) => this.players.release(session, reason),
      caughtUp: (session) => {
        const player = this.players.of(session) as Player;
        this.#ownNews.addAll(player);
        for (const feature of features) feature.caughtUp?.(player);
      },
      followersOf: (topic) => features.flatMap((feature) => [...(feature.followersOf?.(topic) ?? [])]),
      audienceOf: (mail) => {
        const tests = features.flatMap((feature) => feature.audienceOf?.(mail) ?? []);
        return tests.length > 0 ? (session) => tests.every((mayHear) => mayHear(session)) : undefined;
      },
      delivered: (from, bytes, receivers) =>
        this.players.fanOutLimits.find(from)?.charge(bytes, receivers, this.#clock.nowMs()),
      sinkFrame: ({ id }, frame, unixMs) => {
        for (const feature of features) feature.sinkFrame?.(id, frame, unixMs);
      },
    };
  }

  #flush(): void {
    const clock = this.#clock;
    this.#ownNews.flush(clock.unixMs());
    this.sessions.flush(clock.nowMs());
    this.#whereabouts.flush(clock.nowMs(), this.sessions.size);
    for (const feature of this.#features) feature.flush?.(clock.nowMs(), clock.unixMs());
  }

  readonly #deliverGathered = (): void =>
    this.#options.gatherWrites ? this.#options.gatherWrites(() => this.#deliver()) : this.#deliver();

  #deliver(): void {
    const arrived = this.#arrived;
    this.#arrived = [];
    const lastTick = new Map(arrived.flatMap(({ shard, batch }, index) => (batch.status ? [[shard, index]] : [])));
    for (const [index, { shard, batch }] of arrived.entries())
      this.sessions.fromShard(shard, batch, this.#clock.nowMs(), index < (lastTick.get(shard) ?? 0));
  }
}
