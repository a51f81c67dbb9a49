import { type Fields, type Place, type Refusal, toSteps } from '@kiwano/protocol';
import {
  forbidden,
  type MailRoute,
  type Player,
  type ProxyContext,
  type ProxyFeature,
  type Send,
  type Session,
  stepsTo,
} from '@kiwano/proxy-core';
import { MessagingNews } from '../messages.pb.ts';
import { GroupMail } from './group-mail.ts';
import { Groups } from './groups.ts';
import { Places } from './places.ts';

function refuseStranger({ groups }: Player, group: string): Refusal | undefined {
  return groups.includes(group) ? undefined : forbidden(`you are not in the group ${JSON.stringify(group)}`);
}

type Parts = Pick<ProxyContext, 'settings' | 'clock' | 'sessions' | 'links' | 'toShard'>;

export class ProxyMessaging implements ProxyFeature {
  readonly requests: ProxyFeature['requests'] = {
    presence: ({ group, ref }, requester) => {
      const player = requester as Player;
      const refusal = refuseStranger(player, group) ?? player.limiter.spend(0);
      if (!refusal) this.#groups.watch(player, group);
      return refusal ?? player.acknowledge(ref);
    },
  };
  readonly #parts: Parts;
  readonly #groups: Groups;
  readonly #groupMail: GroupMail;
  readonly #places: Places;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#groups = new Groups(parts);
    this.#groupMail = new GroupMail(parts);
    this.#places = new Places(parts);
  }

  joined(player: Player): void {
    this.#groups.add(player);
  }

  left(player: Player): void {
    this.#groups.remove(player);
  }

  expect(id: string, groups: readonly string[]): () => void {
    return this.#groups.expect(id, groups);
  }

  fieldsChanged(player: Player, { groups }: Fields, before: Fields): void {
    if (groups) this.#groups.change(player, before.groups ?? []);
  }

  caughtUp(player: Player): void {
    this.#groups.retell(player);
  }

  route(player: Player, { group, place, space = player.space, ref }: Send): MailRoute | Refusal | undefined {
    const { mailer } = this.#parts.sessions;
    if (group !== undefined)
      return (
        refuseStranger(player, group) ??
        ((data) => this.#groupMail.send(player.session, data, group, this.#groups.keeperOf(group), ref))
      );
    if (!place) return undefined;
    return (
      this.#refuseFarPlace(player, place, space) ??
      ((data) => {
        const nameReceivers = this.#places.full ? undefined : mailer.sendToListed(player.session, data, space, ref);
        if (nameReceivers) this.#places.ask({ place, space, sender: player.session, answer: nameReceivers });
        return nameReceivers !== undefined;
      })
    );
  }

  followersOf(group: string): Iterable<Session> {
    return this.#groups.sessionsIn(group);
  }

  needsShard(id: string): boolean {
    return this.#groups.hasKeeperOn(id);
  }

  fromShard(shard: string, payload: Uint8Array): void {
    const { body } = MessagingNews.decode(payload);
    if (body?.$case === 'presence') this.#groups.receive(shard, body.value);
    else if (body?.$case === 'groupAnswer') this.#groupMail.receive(body.value);
    else if (body?.$case === 'answer') this.#places.receive(body.value);
  }

  flush(): void {
    this.#places.flush();
    this.#groups.flush();
    this.#groupMail.flush();
  }

  #refuseFarPlace({ session }: Player, place: Place, space: string): Refusal | undefined {
    // A gateway's avatars are trusted.
    if (session.sink) return undefined;
    if (space !== session.spaceName) return forbidden('a place must be in your own space');
    const { placeReach, geometry } = this.#parts.settings;
    if (placeReach === undefined)
      return forbidden('only trusted senders may address a place, as this world has no --place-reach');
    if (stepsTo(place, session, geometry) + toSteps(place.radius) <= toSteps(placeReach)) return undefined;
    return forbidden(`all of a place must be within ${placeReach} of you`);
  }
}
