import type { Frame } from '../feed.ts';
import { Api } from './api.ts';
import { Barycenters } from './barycenters.ts';
import { Camera, easing } from './camera.ts';
import { Crowd } from './crowd.ts';
import { Dock } from './dock.ts';
import { byId, notify, onSubmit } from './dom.ts';
import { drawCrowd, drawGrid } from './draw-world.ts';
import { FleetPanel } from './fleet-panel.ts';
import { listenForGestures, type Tap } from './gestures.ts';
import { Outlines } from './outlines.ts';
import { Palette } from './palette.ts';
import { Pen } from './pen.ts';
import { Selection } from './selection.ts';
import { watchCrowd } from './watch.ts';

const CAMERA_EASE_MS = 700;
const ZOOM_STEP = 1.6;

/** A tab that was hidden goes on where it was. */
const LONGEST_STEP_MS = 250;

/** The same width as in the style sheets. */
const narrow = matchMedia('(max-width: 760px)');

const canvas = byId<HTMLCanvasElement>('map');
const [api, camera, crowd] = [new Api(), new Camera(), new Crowd()];
const [palette, outlines, barycenters] = [new Palette(), new Outlines(), new Barycenters()];
const pen = new Pen(canvas, camera);
const panel = new FleetPanel(api, palette);
const selection = new Selection(api);
const dock = new Dock(api, camera);

function layOut(): void {
  const { clientWidth: width, clientHeight: height } = canvas;
  const left = byId('fleet').getBoundingClientRect().right;
  Object.assign(camera, { width, height });
  camera.stage = narrow.matches ? [0, height * 0.15, width, height * 0.86] : [left, 0, width, height];
}

function showFrame(frame: Frame): void {
  const first = !crowd.bounds;
  palette.keepOnly(frame.shards.map(({ id }) => id));
  panel.show(frame);
  crowd.update(frame.zones, (shard) => palette.colorOf(shard));
  barycenters.update(crowd.patches);
  if (first && crowd.bounds && camera.automatic && !dock.player) camera.approach(crowd.bounds, 1);
  void selection.refresh();
}

function onTap(tap: Tap): void {
  const at = camera.toWorld(tap);
  // In a dense crowd a finger always hits somebody, so a player's short tap is for walking.
  const walking = dock.player && tap.touch && !tap.long;
  const dot = walking ? undefined : crowd.nearestDot(at, (dock.player && !tap.touch ? 8 : 28) / camera.scale);
  if (dot !== undefined) void selection.pick(dot);
  else if (dock.player) dock.steering.destination = at;
  else selection.clear();
}

function animate(nowMs: number, lastMs: number): void {
  requestAnimationFrame((nextMs) => animate(nextMs, nowMs));
  const elapsedMs = Math.min(nowMs - lastMs, LONGEST_STEP_MS);
  const { player } = dock;
  crowd.advance(elapsedMs);
  barycenters.advance(elapsedMs);
  player?.advance(nowMs, elapsedMs, crowd);
  const bounds = player?.bounds ?? crowd.bounds;
  if (bounds && camera.automatic) camera.approach(bounds, easing(elapsedMs, CAMERA_EASE_MS));

  pen.clear();
  drawGrid(pen);
  outlines.draw(pen, crowd);
  const radius = drawCrowd(pen, crowd);
  selection.draw(pen, crowd, radius);
  barycenters.draw(pen);
  player?.draw(pen, crowd, radius);
}

api.takeKeyFromLink();
addEventListener('hashchange', () => api.takeKeyFromLink());
onSubmit('unlock', () => {
  const field = byId<HTMLInputElement>('key');
  api.key = field.value.trim();
  field.value = '';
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
    panel.showStatus(status);
    dock.showHint();
  },
  refused(): void {
    api.key = undefined;
    selection.clear();
    showFrame({ shards: [], zones: [], proxies: 0, controls: false });
    notify('That key is not accepted.');
  },
});
