import {
  type ArbiterMessage,
  type ClientMessage,
  type ObjectMessage,
  type Refusal,
  replyRecord,
} from '@kiwano/protocol';
import { packState } from './admission.ts';
import type { Allowance } from './allowance.ts';
import { personOf } from './arbiters/people.ts';
import { Asker } from './asker.ts';
import type { Player } from './roster.ts';
import { NO_HOST, refuseStranger, send } from './send.ts';
import type { Venue } from './venue.ts';

export type Action =
  | ArbiterMessage
  | ObjectMessage
  | Extract<ClientMessage, { type: 'move' | 'state' | 'send' | 'presence' | 'neighbors' }>;

/** Does what an avatar asks, or says why not. Moves cost no allowance, as the relay merges them. */
export function play(venue: Venue, player: Player, allowance: Allowance, action: Action): Refusal | undefined {
  const { relay } = venue;
  const { session } = player;
  const { ref } = action;
  switch (action.type) {
    case 'send':
      return send(relay, player, allowance, action);
    case 'object.put':
    case 'object.delete':
      return venue.objects.write(action, new Asker(venue, { session }), allowance, player.fanOut);
    case 'arbiter.request':
    case 'arbiter.release':
    case 'arbiter.decline':
    case 'arbiter.send':
      return venue.arbiters.act(action, personOf(relay, player), new Asker(venue, { session }), allowance);
    case 'presence': {
      const refusal = refuseStranger(session, action.group) ?? allowance.spend(0);
      if (refusal) return refusal;
      relay.watchPresence(session, action.group);
      break;
    }
    case 'neighbors':
      return allowance.spend(0) ?? (relay.askNeighbors(session, ref) ? undefined : NO_HOST);
    case 'move': {
      if (player.teleport?.overrides(action)) break;
      const refusal = player.speedLimit?.move(action);
      if (refusal) return refusal;
      relay.move(session, action);
      player.onMove?.();
      break;
    }
    case 'state': {
      const state = packState(action.state);
      // Any other avatar's state goes only to its neighbors.
      const fanOut = session.featured ? player.fanOut : undefined;
      const refusal = fanOut?.refusal(performance.now()) ?? allowance.spend(state.length);
      if (refusal) return refusal;
      fanOut?.chargeState(state.length, relay.avatars - 1, performance.now());
      relay.setState(session, state);
      break;
    }
  }
  // The shard answers `send` and `neighbors`.
  if (ref !== undefined) relay.reply(session, replyRecord({ type: 'ack', ref }));
  return undefined;
}
