import { ClaimKeeper, QuotaKeeper, type Registry } from '@kiwano/registry';
import type { Session } from '@kiwano/relay';
import type { FanOutLimit } from './fan-out-limit.ts';
import type { SpeedLimit } from './speed-limit.ts';
import { noteOf, type Teleport } from './teleport.ts';
import type { Pass } from './tokens.ts';

/** Under a speed limit, a resume is held against the position at the last refresh, so that must be recent. */
const SPEED_LIMIT_REFRESH_MS = 2000;

/** One avatar of this proxy, connected or in its grace period. */
export interface Player {
  readonly session: Session;
  readonly pass: Pass | undefined;
  readonly speedLimit: SpeedLimit | undefined;
  /** The duties that it takes as an arbiter. */
  readonly capacity: number;
  /** It came through a gateway, or with the API key. */
  readonly trusted: boolean;
  /** How far from itself it may address a place, if it may at all. */
  readonly reach?: number;
  /** Absent if it is trusted. */
  readonly fanOut?: FanOutLimit;
  teleport?: Teleport;
  /** Set while a witness times its moves. */
  onMove?: () => void;
}

interface RosterOptions {
  proxy: string;
  speedLimited: boolean;
  maxFeatured: number;
  resumeGraceMs: number;
  lost(session: Session): void;
}

/** The avatars of this proxy by id, and their claims in the registry. */
export class Roster {
  readonly claims: ClaimKeeper;
  /** The places under `--max-featured`. */
  readonly featured: QuotaKeeper;
  /** Roaming servers, which have ids and no avatars. Each with what ends it when a newer connection has its id. */
  readonly servers = new Map<string, () => void>();
  readonly #lost: (session: Session) => void;
  readonly #players = new Map<string, Player>();

  constructor(registry: Registry, options: RosterOptions) {
    this.#lost = options.lost;
    this.featured = new QuotaKeeper(registry, {
      name: 'featured',
      limit: options.maxFeatured,
      graceMs: options.resumeGraceMs,
    });
    this.claims = new ClaimKeeper(registry, {
      proxy: options.proxy,
      refreshMs: options.speedLimited ? SPEED_LIMIT_REFRESH_MS : undefined,
      noteOf: (id) => {
        const player = this.find(id);
        return player && noteOf(player);
      },
      onLost: ({ id, connection }) => {
        const session = this.find(id)?.session;
        if (session?.connection === connection) options.lost(session);
        this.servers.get(id)?.();
      },
    });
  }

  get players(): Iterable<Player> {
    return this.#players.values();
  }

  find(id: string): Player | undefined {
    return this.#players.get(id);
  }

  /** For a roaming server that has taken the id. */
  evict(id: string): void {
    this.servers.get(id)?.();
    const player = this.find(id);
    if (player) this.#lost(player.session);
  }

  add(player: Player): void {
    this.servers.get(player.session.id)?.();
    this.#players.set(player.session.id, player);
    if (player.session.featured) this.featured.keep(player.session.id);
  }

  /** Frees the id and ends its resume, unless a newer connection has it. */
  release(session: Session): void {
    if (this.find(session.id)?.session === session) {
      this.#players.delete(session.id);
      if (session.replaced) this.featured.forget(session.id);
      else this.featured.release(session.id);
    }
    this.claims.release(session.id, session.connection);
  }
}
