// Paints the field, with y up.
import { FIELD } from './rules.js';

const SPAN = FIELD + 4;
const CHANGE_MS = 900;

const canvas = document.querySelector('canvas');
const pen = canvas.getContext('2d');
/** By avatar, the latest change of its health. */
const changes = new Map();

export function showHealthChange(id, points) {
  changes.set(id, { points, atMs: performance.now() });
}

export const toWorld = (x, y) => ({
  x: (x / canvas.clientWidth - 0.5) * SPAN,
  y: (0.5 - y / canvas.clientHeight) * SPAN,
});
const toScreen = ({ x, y }) => [(0.5 + x / SPAN) * canvas.clientWidth, (0.5 - y / SPAN) * canvas.clientHeight];

export function clear() {
  const side = Math.round(canvas.clientWidth * devicePixelRatio);
  if (canvas.width !== side) canvas.width = canvas.height = side;
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { font: '600 13px system-ui', textAlign: 'center' });
  for (const [id, { atMs }] of changes) if (performance.now() - atMs > CHANGE_MS) changes.delete(id);
}

export function drawDot(at, radius, color) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(...toScreen(at), radius, 0, 2 * Math.PI);
  pen.fill();
}

/** A change of health shows as a disc that grows, and a number that rises. */
export function drawAvatar(id, at, color, health = '') {
  const [left, top] = toScreen(at);
  if (changes.has(id)) {
    const { points, atMs } = changes.get(id);
    const share = Math.min(1, (performance.now() - atMs) / CHANGE_MS);
    pen.globalAlpha = 0.5 * (1 - share);
    drawDot(at, 12 + 18 * share, points < 0 ? '#ff3b3b' : '#9be564');
    pen.globalAlpha = 1 - share ** 2;
    pen.fillText(points < 0 ? points : `+${points}`, left, top - 28 - 16 * share);
    pen.globalAlpha = 1;
  }
  drawDot(at, 7, color);
  pen.fillText(health, left, top - 12);
}
