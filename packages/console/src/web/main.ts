import type { Frame } from '../feed.ts';
import { Api } from './api.ts';
import { Arbiters } from './arbiters.ts';
import { Armies } from './armies.ts';
import { Barycenters } from './barycenters.ts';
import { Camera, easing } from './camera.ts';
import { Crowd } from './crowd.ts';
import { Dock } from './dock.ts';
import { byId, notify, onSubmit } from './dom.ts';
import { drawCrowd, drawGrid, drawPerformers } from './draw-world.ts';
import { FarCrowd } from './far-crowd.ts';
import { FleetPanel } from './fleet-panel.ts';
import { listenForGestures, type Tap } from './gestures.ts';
import { GlobeCamera } from './globe-camera.ts';
import { drawGraticule } from './graticule.ts';
import { Outlines } from './outlines.ts';
import { OWN, Palette } from './palette.ts';
import { Pen } from './pen.ts';
import { Selection } from './selection.ts';
import { Spectator } from './spectator.ts';
import { Things } from './things.ts';
import { watchCrowd } from './watch.ts';

const CAMERA_EASE_MS = 700;
const ZOOM_STEP = 1.6;

/** A JWT: a JSON header in base64, and two more parts. */
const TOKEN = /^eyJ[\w-]+\.[\w-]+\.[\w-]+$/;

/** A tab that was hidden goes on where it was. */
const LONGEST_STEP_MS = 250;

/** The same width as in the style sheets. */
const narrow = matchMedia('(max-width: 760px)');

const canvas = byId<HTMLCanvasElement>('map');
const api = new Api();
api.takeKeyFromLink();
const geometry = await api.geometry(({ message }) => notify(message));
notify('');
const camera = geometry === 'sphere' ? new GlobeCamera() : new Camera();
const crowd = new Crowd(camera.surface);
const [palette, outlines, barycenters] = [new Palette(), new Outlines(), new Barycenters()];
const pen = new Pen(canvas, camera);
const panel = new FleetPanel(api, palette);
const selection = new Selection(api, camera.surface);
const [farCrowd, spectator] = [new FarCrowd(), new Spectator()];
const dock = new Dock(api, camera, farCrowd);
const arbiters = new Arbiters(api);
const armies = new Armies(api, camera);
const things = new Things(api, camera, () => dock.player);

function layOut(): void {
  const { clientWidth: width, clientHeight: height } = canvas;
  const left = byId('fleet').getBoundingClientRect().right;
  Object.assign(camera, { width, height });
  camera.stage = narrow.matches ? [0, height * 0.15, width, height * 0.86] : [left, 0, width, height];
}

function showFrame(frame: Frame): void {
  const first = !crowd.shot;
  palette.keepOnly(frame.shards.map(({ id }) => id));
  panel.show(frame);
  crowd.update(frame.zones, (shard) => palette.colorOf(shard));
  barycenters.update(crowd.patches);
  if (first && crowd.shot && camera.automatic && !dock.player) camera.approach(crowd.shot, 1);
  void selection.refresh();
}

function onTap(tap: Tap): void {
  if (things.pickUp(tap)) return;
  const at = camera.toWorld(tap);
  // In a dense crowd a finger always hits somebody, so a player's short tap is for walking.
  const walking = dock.player && tap.touch && !tap.long;
  const dot = walking ? undefined : crowd.nearestDot(tap, dock.player && !tap.touch ? 8 : 28);
  if (dot !== undefined) void selection.pick(dot);
  else if (dock.player) dock.steering.destination = at;
  else selection.clear();
}

function animate(nowMs: number, lastMs: number): void {
  requestAnimationFrame((nextMs) => animate(nextMs, nowMs));
  const elapsedMs = Math.min(nowMs - lastMs, LONGEST_STEP_MS);
  const { player } = dock;
  crowd.advance(elapsedMs);
  barycenters.advance(elapsedMs, camera.surface);
  player?.advance(nowMs, elapsedMs, crowd);
  const shot = player?.shot ?? armies.shot ?? crowd.shot;
  if (shot && camera.automatic) camera.approach(shot, easing(elapsedMs, CAMERA_EASE_MS));
  crowd.project(camera);

  pen.clear();
  if (camera instanceof GlobeCamera) drawGraticule(pen, camera);
  else drawGrid(pen);
  armies.draw(pen);
  farCrowd.draw(pen);
  spectator.draw(pen);
  outlines.draw(pen, crowd);
  things.draw(pen);
  const radius = drawCrowd(pen, crowd);
  selection.draw(pen, crowd, radius);
  barycenters.draw(pen);
  player?.draw(pen, crowd, radius);
  drawPerformers(pen, crowd);
  arbiters.draw(pen);
  const { placeRadius } = dock.chat;
  if (player && placeRadius)
    pen.circle(camera.at, placeRadius).paint({ fill: OWN, alpha: 0.05 }, { stroke: OWN, alpha: 0.6 });
}

addEventListener('hashchange', () => api.takeKeyFromLink());
onSubmit('unlock', () => {
  const field = byId<HTMLInputElement>('key');
  const secret = field.value.trim();
  field.value = '';
  if (TOKEN.test(secret))
    spectator.start(api.base, secret, camera, farCrowd).catch(({ message }: Error) => notify(message));
  else api.key = secret;
});

layOut();
new ResizeObserver(layOut).observe(canvas);
byId<HTMLDetailsElement>('figures').open = !narrow.matches;
listenForGestures(canvas, camera, onTap);
byId('zoom-in').addEventListener('click', () => camera.zoom(ZOOM_STEP));
byId('zoom-out').addEventListener('click', () => camera.zoom(1 / ZOOM_STEP));
byId('zoom-fit').addEventListener('click', () => {
  camera.automatic = true;
});

requestAnimationFrame((nowMs) => animate(nowMs, nowMs));
void watchCrowd(api, {
  frame: showFrame,
  status(status): void {
    if (status === 'live') void spectator.stop();
    panel.showStatus(status, spectator.watching);
    dock.showHint();
  },
  refused(): void {
    api.key = undefined;
    selection.clear();
    showFrame({ shards: [], zones: [], proxies: 0, controls: false });
    notify('That key is not accepted.');
  },
});
