// One visitor, who goes in, watches the show and walks.
import { drawScene, FIELD, toWorld } from './draw.js';
import { stayInWorld } from './session.js';
import { joinTeam } from './team.js';

const SINGER = 'The Singer';
const METERS_A_STEP = 0.6;

const $ = (selector) => document.querySelector(selector);
const showStatus = (text) => $('#status').replaceChildren(text);

let avatar;
const scene = { me: undefined, singer: undefined, near: [], grid: undefined };

function watchShow() {
  avatar.on('message', ({ from, data }) => from === SINGER && $('#lyric').replaceChildren(data.sing));
  avatar.on('update', () => {
    // A featured avatar is one more entry of the view, however far away it is.
    scene.singer = avatar.neighbors.get(SINGER);
    scene.near = [...avatar.neighbors.values()].filter(({ id }) => id !== SINGER);
    $('#near').replaceChildren(`You see ${scene.near.length} fans one by one,`);
  });
  avatar.on('density', (grid) => {
    scene.grid = grid;
    $('#far').replaceChildren(`in a crowd of ${grid.counts.reduce((sum, count) => sum + count, 0)}. Click to walk.`);
  });
  avatar.on('close', () => {
    Object.assign(scene, { singer: undefined, near: [], grid: undefined });
    for (const text of document.querySelectorAll('#lyric, #counts span')) text.replaceChildren();
  });
  avatar.watchDensity(FIELD);
}

let goal;
$('canvas').addEventListener('click', (event) => {
  if (avatar) goal = toWorld($('canvas'), event.offsetX, event.offsetY);
});
setInterval(() => {
  if (!goal || !avatar.connected) return;
  const { x, y } = scene.me;
  const distance = Math.hypot(goal.x - x, goal.y - y);
  if (distance < METERS_A_STEP) return;
  scene.me = { x: x + ((goal.x - x) * METERS_A_STEP) / distance, y: y + ((goal.y - y) * METERS_A_STEP) / distance };
  avatar.move(scene.me);
}, 50);

$('#door').addEventListener('submit', (event) => {
  event.preventDefault();
  const form = new FormData(event.target);
  const entrance = { x: 60 * Math.random() - 30, y: -45 };
  $('#door').hidden = true;
  showStatus('Going in…');
  stayInWorld(`ticket?${new URLSearchParams(form)}`, {
    position: () => scene.me ?? entrance,
    onJoin(joined) {
      avatar = joined;
      scene.me ??= entrance;
      watchShow();
      joinTeam(avatar, form.get('team')).catch(({ message }) => console.warn(message));
    },
    showStatus,
  }).catch(({ message }) => {
    showStatus(message);
    $('#team').hidden = true;
    $('#door').hidden = false;
  });
});

addEventListener('keydown', ({ key, target, isComposing }) => key === 'Escape' && !isComposing && target.blur());

requestAnimationFrame(function frame(nowMs) {
  const { me, singer, near, grid } = scene;
  const smoothed = (neighbor) => avatar.smoothed(neighbor);
  drawScene($('canvas'), nowMs, { me, grid, singer: singer && smoothed(singer), near: near.map(smoothed) });
  requestAnimationFrame(frame);
});
