import { type ClientMessage, type Geometry, type Pose, publicPosition } from '@kiwano/protocol';

export function publicPose({ x, y, z, heading }: Pose, geometry: Geometry): object {
  const pose: Pose = { x, y };
  if (z !== undefined) pose.z = z;
  if (heading !== undefined) pose.heading = heading;
  return publicPosition(pose, geometry);
}

export type Vetted = Extract<ClientMessage, { type: keyof typeof HOOK_OF }>;

export const HOOK_OF = {
  state: 'state',
  send: 'send',
  'object.put': 'object',
  'object.delete': 'object',
} as const;

/** What a hook gets of a request, in the public form of the geometry. A change to it does not change the request. */
export function hookValue(message: Vetted, space: string, geometry: Geometry): unknown {
  switch (message.type) {
    case 'state':
      return message.state;
    case 'send': {
      const { type, ref, place, ...rest } = message;
      return place ? { ...rest, place: { ...publicPosition(place, geometry) } } : rest;
    }
    case 'object.put': {
      const { type, ref, key, ...rest } = structuredClone(message);
      return { type: 'put', ...publicPosition(rest, geometry), space: rest.space ?? space };
    }
    case 'object.delete':
      return { type: 'delete', id: message.id, version: message.version, space: message.space ?? space };
  }
}
