import { connect } from './kiwano.js';
import { anywhere, attack, eat, FIELD, foodIn, gap, healthOf, nearest, REACH, revive, stepToward } from './rules.js';

const $ = (selector) => document.querySelector(selector);
const canvas = $('canvas');
const scale = canvas.width / (FIELD + 4);

const { url } = await (await fetch('world')).json();
let at = anywhere();
let goal = at;
const me = await connect(url, at);
const { objects } = me;
const tally = { eaten: 0, hits: 0 };
const points = (id) => healthOf(objects, id)?.state.points;
addEventListener('pagehide', () => me.leave());

let busy = false;
/** One deed at a time, since each builds on the versions that the last has left. */
async function act(deed, count) {
  if (busy) return;
  busy = true;
  const done = await deed().catch(({ message }) => $('#notice').replaceChildren(message));
  if (done && count) tally[count]++;
  busy = false;
}

canvas.addEventListener('click', ({ offsetX, offsetY }) => {
  const span = FIELD + 4;
  goal = { x: (offsetX / canvas.clientWidth - 0.5) * span, y: (0.5 - offsetY / canvas.clientHeight) * span };
});
$('#forage').addEventListener('click', () => {
  goal = nearest(foodIn(objects), at) ?? at;
});
$('#attack').addEventListener('click', () => {
  const victim = nearest(me.neighbors.values(), at);
  if (victim && gap(victim, at) <= 2 * REACH) act(() => attack(me, objects, victim), 'hits');
  else goal = victim ?? at;
});

setInterval(() => {
  if (gap(at, goal) > 0.01) {
    at = stepToward(at, goal, 0.5);
    me.move(at);
  }
  const food = nearest(foodIn(objects), at);
  if (!(points(me.id) > 0)) act(() => revive(me, objects));
  else if (food && gap(food, at) <= REACH) act(() => eat(me, objects, food), 'eaten');
  $('#score').replaceChildren(`Health ${points(me.id) ?? 0}, eaten ${tally.eaten}, hits ${tally.hits}`);
}, 50);

const pen = canvas.getContext('2d');
function dot({ x, y }, radius, color, label = '') {
  const [left, top] = [canvas.width / 2 + x * scale, canvas.height / 2 - y * scale];
  Object.assign(pen, { fillStyle: color, font: '12px system-ui', textAlign: 'center' }).beginPath();
  pen.arc(left, top, radius, 0, 2 * Math.PI);
  pen.fill();
  pen.fillText(label, left, top - radius - 4);
}

requestAnimationFrame(function frame() {
  pen.clearRect(0, 0, canvas.width, canvas.height);
  for (const food of foodIn(objects)) dot(food, 4, '#9be564');
  for (const other of me.neighbors.values()) dot(me.smoothed(other), 7, '#ff6f9c', points(other.id));
  dot(at, 8, '#ffa63d', points(me.id));
  requestAnimationFrame(frame);
});
