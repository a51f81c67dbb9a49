import type { Pass } from '@kiwano/auth/claims';
import type { ErrorCode, Fields, Refusal } from '@kiwano/protocol';
import {
  type Arrival,
  EVERYBODY,
  forbidden,
  type Join,
  type LeaveReason,
  type MailRoute,
  overloaded,
  type Player,
  type ProxyContext,
  type ProxyFeature,
  type Rejection,
  type Send,
} from '@kiwano/proxy-core';
import { ignoreOutage, QuotaKeeper } from '@kiwano/registry/pure';

const NOT_GRANTED: Rejection = {
  refusal: forbidden('a featured avatar needs a token with the featured grant, or the API key'),
};

type Parts = Pick<ProxyContext, 'settings' | 'registry' | 'sessions'>;

/** Admits performers within `--max-featured`, and sends their messages to everybody in their space. */
export class FeaturedPlayers implements ProxyFeature {
  readonly #parts: Parts;
  readonly #quota: QuotaKeeper;

  constructor(parts: Parts) {
    const { maxFeatured, resumeGraceMs } = parts.settings;
    this.#parts = parts;
    this.#quota = new QuotaKeeper(parts.registry, { name: 'featured', limit: maxFeatured, graceMs: resumeGraceMs });
  }

  vetJoin({ id, featured }: Join & { id: string }, pass: Pass | undefined): Promise<Rejection | undefined> | undefined {
    if (!featured) return undefined;
    return pass?.grants.includes('featured')
      ? this.#reserve(id, 'overloaded').then((refusal) => refusal && { refusal })
      : Promise.resolve(NOT_GRANTED);
  }

  vetFields({ id }: { id: string }, { featured }: Fields): Promise<Refusal | undefined> | undefined {
    return featured ? this.#reserve(id, 'limit_reached') : undefined;
  }

  /** What the server has set goes before what the client asks for. */
  joined(player: Player, { join }: Arrival): void {
    if (player.fields.featured ?? join.featured) this.fieldsChanged(player, { featured: true });
  }

  fieldsChanged({ id, session }: Player, { featured }: Fields): void {
    if (featured === undefined) return;
    session.setTraits({ unlinked: featured || undefined });
    if (featured) this.#quota.keep(id);
    else this.#quota.release(id);
  }

  left({ id }: Player, reason: LeaveReason): void {
    if (reason === 'replaced') this.#quota.forget(id);
    else this.#quota.release(id);
  }

  route({ session }: Player, { to, group, place, ref }: Send): MailRoute | undefined {
    if (!session.unlinked || to !== undefined || group !== undefined || place) return undefined;
    return (data) => this.#parts.sessions.mailer.sendToTopic(session, data, EVERYBODY, ref);
  }

  stop(): Promise<void> {
    return this.#quota.stop();
  }

  /** The registry decides between joins that race. A performer that resumes has a place already. */
  async #reserve(id: string, code: ErrorCode): Promise<Refusal | undefined> {
    const reserved = await this.#quota.reserve(id).catch(ignoreOutage);
    if (reserved === undefined) return overloaded('the registry is unreachable').refusal;
    const { maxFeatured } = this.#parts.settings;
    const message = `the world has ${maxFeatured} featured avatars, which is --max-featured`;
    return reserved ? undefined : { ...overloaded(message).refusal, code };
  }
}
