import { type ClientMessage, encodeJson, type Refusal, replyRecord } from '@kiwano/protocol';
import type { Relay } from '@kiwano/relay';
import { packState } from './admission.ts';
import type { Allowance } from './allowance.ts';
import type { Player } from './roster.ts';

export type Action = Extract<ClientMessage, { type: 'move' | 'state' | 'send' | 'presence' | 'neighbors' }>;

export const NO_HOST: Refusal = {
  code: 'rate_limited',
  message: 'too many requests wait for a shard',
  retryAfterMs: 1000,
};

/** Does what an avatar asks, or says why not. Moves cost no allowance, as the relay merges them. */
export function play(relay: Relay, player: Player, allowance: Allowance, action: Action): Refusal | undefined {
  const { session } = player;
  const { ref } = action;
  switch (action.type) {
    case 'send': {
      const data = encodeJson(action.data);
      return allowance.spend(data.length) ?? (relay.send(session, data, action.to, ref) ? undefined : NO_HOST);
    }
    case 'presence':
      return { code: 'forbidden', message: 'this avatar is not in the group' };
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
      const refusal = allowance.spend(state.length);
      if (refusal) return refusal;
      relay.setState(session, state);
      break;
    }
  }
  // The shard answers the other two.
  if (ref !== undefined) relay.reply(session, replyRecord({ type: 'ack', ref }));
  return undefined;
}
