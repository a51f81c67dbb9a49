// Draws one frame. The picture shows the whole floor if it fits, and otherwise follows the person.
import { $, colorOf } from './dom.js';
import { box, disc, paintFloor } from './floor.js';
import { END_METERS, START_METERS } from './partners.js';
import { clamp, isOnStage, ownerOf, planOf } from './venue.js';

const [MIN_SCALE, MAX_SCALE] = [28, 56];
const MARGIN_METERS = 0.6;
const BADGES = { host: '#c2410c', speaker: '#6d43d0', guest: '#1c2038', bot: '#1c203880' };
const VOICE = '#12a877';

const canvas = $('canvas');
const context = canvas.getContext('2d');
const floor = document.createElement('canvas');
let camera = { left: 0, top: 0, scale: 1 };
let [painted, drawn] = [];

export const toWorld = (x, y) => ({ x: (x - camera.left) / camera.scale, y: (y - camera.top) / camera.scale });
const toScreen = ({ x, y }) => ({ x: camera.left + x * camera.scale, y: camera.top + y * camera.scale });

function aim(plan, position, width, height) {
  const fit = Math.min(width / (plan.width + 2 * MARGIN_METERS), height / (plan.height + 2 * MARGIN_METERS));
  const scale = clamp(fit, MIN_SCALE, MAX_SCALE);
  function offset(pixels, meters, at) {
    const [spare, margin] = [pixels - meters * scale, MARGIN_METERS * scale];
    return Math.round(spare >= 2 * margin ? spare / 2 : clamp(pixels / 2 - at * scale, spare - margin, margin));
  }
  return { scale, left: offset(width, plan.width, position.x), top: offset(height, plan.height, position.y) };
}

/** The floor is painted once per space and size, with a meter to spare on each side. */
function drawFloor(space, plan) {
  const pixels = camera.scale * devicePixelRatio;
  if (painted !== `${pixels} ${space}`) {
    painted = `${pixels} ${space}`;
    Object.assign(floor, { width: (plan.width + 2) * pixels, height: (plan.height + 2) * pixels });
    floor.getContext('2d').setTransform(pixels, 0, 0, pixels, pixels, pixels);
    paintFloor(floor.getContext('2d'), plan);
  }
  const { x, y } = toScreen({ x: -1, y: -1 });
  context.drawImage(
    floor,
    Math.round(x),
    Math.round(y),
    floor.width / devicePixelRatio,
    floor.height / devicePixelRatio,
  );
}

function label(text, x, y, size, background, color) {
  context.font = `600 ${size}px system-ui`;
  const width = context.measureText(text).width + size;
  box(context, x - width / 2, y - 0.8 * size, width, 1.6 * size, 0.8 * size, background);
  Object.assign(context, { fillStyle: color }).fillText(text, x, y + 0.5);
}

function drawBody({ x, y, name, inCall, speaking }, radius) {
  disc(context, x + 1, y + 3, radius + 2, '#1c203830');
  if (speaking) disc(context, x, y, radius + 10, `${VOICE}55`);
  if (inCall) disc(context, x, y, radius + 5, VOICE);
  disc(context, x, y, radius + 2, '#fff');
  disc(context, x, y, radius, colorOf(name));
  Object.assign(context, { fillStyle: '#fff', font: `700 ${radius}px system-ui` }).fillText([...name][0], x, y + 1);
}

function drawLabels({ x, y, name, role, muted, bubble }, radius) {
  const text = [name, role !== 'guest' && role, muted && 'muted'].filter(Boolean).join(' · ');
  label(text, x, y + radius + 13, role === 'bot' ? 9 : 11, BADGES[role] ?? BADGES.guest, '#fff');
  if (bubble) label(bubble.length > 22 ? `${bubble.slice(0, 21)}…` : bubble, x, y - radius - 17, 12, '#fff', '#1c2038');
}

/** The first of `people` is the person at this page. */
export function drawScene(space, people) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
  // People mostly stand and talk, and a still picture spares the battery.
  const scene = JSON.stringify([space, people, size]);
  if (scene === drawn) return;
  drawn = scene;
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  Object.assign(context, { textAlign: 'center', textBaseline: 'middle', lineWidth: 2, strokeStyle: `${VOICE}99` });
  camera = aim(planOf(space), people[0], width, height);
  drawFloor(space, planOf(space));

  const shown = people.map((person) => ({ ...person, ...toScreen(person) }));
  const [me] = shown;
  // The circles of earshot tint the floor alone.
  context.globalCompositeOperation = 'source-atop';
  if (!ownerOf(space) && !isOnStage(space, people[0]))
    for (const meters of [START_METERS, END_METERS]) disc(context, me.x, me.y, meters * camera.scale, `${VOICE}12`);
  context.globalCompositeOperation = 'source-over';
  context.beginPath();
  for (const { x, y } of shown.filter(({ inCall }) => inCall)) {
    context.moveTo(me.x, me.y);
    context.lineTo(x, y);
  }
  context.stroke();
  shown.reverse();
  for (const draw of [drawBody, drawLabels]) for (const person of shown) draw(person, 0.42 * camera.scale);
}
