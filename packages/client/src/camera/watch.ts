import { checkFlag, LIMITS } from '@kiwano/protocol';
import { badArgument, checked, checkedArea, checkedSpace, checkedUrl, geometryOf } from '../arguments.ts';
import { dialFirst } from '../dial-first.ts';
import type { LatLng, Point } from '../types.ts';
import { OpenCamera } from './open-camera.ts';
import type { Camera, WatchOptions } from './types.ts';

/** Opens a camera on an area. Otherwise it is like `connect`. */
export function watch<State = unknown>(url: string | URL, options: WatchOptions): Promise<Camera<State>>;
export function watch<State = unknown>(
  url: string | URL,
  options: WatchOptions<LatLng>,
): Promise<Camera<State, LatLng>>;
export function watch<State = unknown>(
  url: string | URL,
  options: WatchOptions<Point | LatLng>,
): Promise<Camera<State, Point | LatLng>>;
export async function watch(url: string | URL, options: WatchOptions<Point | LatLng>): Promise<unknown> {
  const target = checkedUrl(url);
  if (!options?.token) throw badArgument('token is missing: give one with the spectator grant, or the API key');
  const area = checkedArea(options.area, { ...LIMITS, geometry: geometryOf(options.area, 'minX', 'minLat') });
  const actors = checked('actors', options.actors ?? false, checkFlag) || undefined;
  const space = checkedSpace(options.space);
  const [dialer, first, reconnectTimeoutMs] = await dialFirst(target, options, {
    type: 'watch',
    relocatable: true,
    area,
    actors,
    space,
  });
  return new OpenCamera(dialer, first, reconnectTimeoutMs, { area, actors, space });
}
