import type { Position } from '@kiwano/protocol';
import { FEATURED, hopColor, LINGERING, NEAR, PINNED } from './palette.ts';

/** An entry of the view in `GET /v1/avatar`. */
export type Seen = Position & {
  id: string;
  hops: number | null;
  via: string | null;
  reason: 'neighbor' | 'near' | 'pinned' | 'featured' | 'lingering';
};

/** Those who are in a view for the same reason. */
export interface ReasonGroup {
  reason: Seen['reason'];
  label: string;
  color: string;
  members: Seen[];
}

const BEYOND_LINKS: Omit<ReasonGroup, 'members'>[] = [
  { reason: 'near', label: 'near', color: NEAR },
  { reason: 'pinned', label: 'pinned', color: PINNED },
  { reason: 'featured', label: 'performer', color: FEATURED },
  { reason: 'lingering', label: 'lingering', color: LINGERING },
];

/** A group for each hop, from 1, and then one for each other reason that applies. */
export function groupByReason(view: Seen[]): ReasonGroup[] {
  const linked = view.filter(({ reason }) => reason === 'neighbor');
  const deepest = Math.max(0, ...linked.map(({ hops }) => hops ?? 0));
  const rings = Array.from(
    { length: deepest },
    (_, ring): ReasonGroup => ({
      reason: 'neighbor',
      label: `hop ${ring + 1}`,
      color: hopColor(ring + 1),
      members: linked.filter(({ hops }) => hops === ring + 1),
    }),
  );
  const others = BEYOND_LINKS.map((kind) => ({
    ...kind,
    members: view.filter(({ reason }) => reason === kind.reason),
  }));
  // Avatars linger all the time, and the card would jump if that figure came and went.
  return [...rings, ...others.filter(({ reason, members }) => members.length > 0 || reason === 'lingering')];
}
