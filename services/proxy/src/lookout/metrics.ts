import type { Camera, Lookout } from '@kiwano/relay';
import { counterFrom, gaugeFrom, type RoleContext } from '@kiwano/runtime';

export function measureLookout({ metrics }: RoleContext, { cameras, farCrowd }: Lookout): void {
  const sum = (read: (camera: Camera) => number) => (): number =>
    [...cameras].reduce((total, camera) => total + read(camera), 0);
  const sampled = sum((camera) => Number(camera.sampled));
  const subscriptions = sum((camera) => camera.shards);
  gaugeFrom(metrics, 'kiwano_proxy_cameras', 'Cameras', () => cameras.size);
  gaugeFrom(metrics, 'kiwano_proxy_sampled_cameras', 'Cameras that see only a sample', sampled);
  gaugeFrom(metrics, 'kiwano_proxy_camera_subscriptions', 'Streams from shards to cameras', subscriptions);
  gaugeFrom(metrics, 'kiwano_proxy_density_requests', 'Clients that ask for the far crowd', () => farCrowd.size);
  gaugeFrom(metrics, 'kiwano_proxy_density_tiles', 'Tiles that shards count for them', () => farCrowd.tiles.size);
  counterFrom(metrics, 'kiwano_proxy_density_grids_total', 'Grids made for clients', () => farCrowd.sent);
}
