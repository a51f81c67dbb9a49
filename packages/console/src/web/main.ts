import type { Frame } from '../feed.ts';
import { Api } from './api.ts';
import { Arbiters } from './arbiters.ts';
import { Armies } from './armies.ts';
import { Barycenters } from './barycenters.ts';
import { Camera, easing } from './camera.ts';
import { Crowd } from './crowd.ts';
import { Dock } from './dock.ts';
import { byId, onSubmit } from './dom.ts';
import { drawCrowd, drawGrid, drawPerformers } from './draw-world.ts';
import { FarCrowd } from './far-crowd.ts';
import { FleetPanel } from './fleet-panel.ts';
import { listenForGestures, type Tap } from './gestures.ts';
import { GlobeCamera } from './globe-camera.ts';
import { drawGraticule } from './graticule.ts';
import { applyInputRules } from './input-rules.ts';
import { notify, showMessage, showOutage } from './messages.ts';
import { Outlines } from './outlines.ts';
import { OWN, Palette } from './palette.ts';
import { Pen } from './pen.ts';
import { Selection } from './selection.ts';
import { SpacePicker } from './space-picker.ts';
import { Spectator } from './spectator.ts';
import { Things } from './things.ts';
import { watchCrowd } from './watch.ts';
import { WorldGeometry } from './world-geometry.ts';

const CAMERA_EASE_MS = 700;
const ZOOM_STEP = 1.6;

/** A JWT: a JSON header in base64, and two more parts. */
const TOKEN = /^eyJ[\w-]+\.[\w-]+\.[\w-]+$/;

const KEY_REFUSED = 'That key is not accepted. If the server has restarted, open the new link that it printed.';

/** A tab that was hidden goes on where it was. */
const LONGEST_STEP_MS = 250;

/** The same query as in layout.css. */
const oneColumn = matchMedia('(max-width: 640px), (orientation: portrait)');
const smallScreen = matchMedia('(max-width: 640px), (max-height: 480px)');

const canvas = byId<HTMLCanvasElement>('map');
const api = new Api();
api.takeKeyFromLink();
const geometry = await WorldGeometry.load(api);
const camera = geometry.name === 'sphere' ? new GlobeCamera() : new Camera();
const crowd = new Crowd(camera.surface);
const [palette, outlines, barycenters] = [new Palette(), new Outlines(), new Barycenters()];
const pen = new Pen(canvas, camera);
const panel = new FleetPanel(api, palette);
const selection = new Selection(api, camera.surface);
const [farCrowd, spectator] = [new FarCrowd(), new Spectator(api, camera, geometry)];
const dock = new Dock(api, camera, farCrowd, geometry);
const arbiters = new Arbiters(api);
const armies = new Armies(api, camera);
const things = new Things(api, camera, () => dock.player);
const picker = new SpacePicker(api, goTo);

function layOut(): void {
  const { clientWidth: width, clientHeight: height } = canvas;
  const { left, right } = byId('middle').getBoundingClientRect();
  Object.assign(camera, { width, height });
  // In one column the free part changes with every panel, and the map would jump if it followed.
  camera.stage = oneColumn.matches ? [0, height * 0.15, width, height * 0.86] : [left, 0, right, height];
}

function showFrame(frame: Frame): void {
  const first = !crowd.shot;
  palette.keepOnly(frame.shards.map(({ id }) => id));
  panel.show(frame);
  picker.showCount(api.key ? frame.zones.reduce((sum, { hosted }) => sum + hosted, 0) : undefined);
  crowd.update(frame.zones, (shard) => palette.colorOf(shard));
  barycenters.update(crowd.patches);
  if (first && crowd.shot && camera.automatic && !dock.player) camera.approach(crowd.shot, 1);
  void selection.refresh();
}

/** A player or a spectator may be refused, so the map changes only once it is there. */
function goTo(space: string): void {
  const avatar = dock.player?.avatar;
  if (space === api.space) return;
  if (avatar) avatar.travel({ ...avatar.position, space }).catch(({ message }: Error) => notify(message));
  else if (spectator.watching) spectator.goTo(space);
  else api.space = space;
}

function followSpectator(space: string): void {
  if (!dock.player) api.space = space;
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

api.onSpaceChange(() => {
  selection.clear();
  farCrowd.clear();
  crowd.update([], () => '');
  barycenters.update([]);
  camera.automatic = true;
});
addEventListener('hashchange', () => api.takeKeyFromLink());
onSubmit('unlock', () => {
  const field = byId<HTMLInputElement>('key');
  const secret = field.value.trim();
  field.value = '';
  showMessage('key-problem', '');
  if (!TOKEN.test(secret)) api.key = secret;
  else
    spectator.start(secret, farCrowd, followSpectator).catch(({ message }: Error) => {
      showMessage('key-problem', message);
      geometry.check();
    });
});

layOut();
new ResizeObserver(layOut).observe(canvas);
byId<HTMLDetailsElement>('figures').open = !smallScreen.matches;
listenForGestures(canvas, camera, onTap);
applyInputRules(() => {
  picker.close();
  selection.clear();
});
byId('reload').addEventListener('click', () => location.reload());
byId('zoom-in').addEventListener('click', () => camera.zoom(ZOOM_STEP));
byId('zoom-out').addEventListener('click', () => camera.zoom(1 / ZOOM_STEP));
byId('zoom-fit').addEventListener('click', () => {
  camera.automatic = true;
});

requestAnimationFrame((nowMs) => animate(nowMs, nowMs));
void watchCrowd(api, {
  frame(frame): void {
    if (geometry.matches(frame.geometry)) showFrame(frame);
  },
  status(status): void {
    if (status === 'live') {
      void spectator.stop();
      showMessage('key-problem', '');
    }
    panel.showStatus(status, spectator.watching);
    showOutage('allocator', status === 'lost' ? 'The server does not answer. Reconnecting…' : '');
    dock.refresh();
  },
  refused(): void {
    api.key = undefined;
    selection.clear();
    showFrame({ shards: [], zones: [], proxies: 0, controls: false });
    showMessage('key-problem', KEY_REFUSED);
    geometry.check();
  },
});
