import { clear, drawAvatar, drawDot, showHealthChange, toWorld } from './draw.js';
import { anywhere, attack, eat, foodIn, gap, healthOf, nearest, REACH, revive, stepToward } from './rules.js';
import { stayInWorld } from './session.js';

const $ = (selector) => document.querySelector(selector);
const tell = (text) => $('#news').replaceChildren(text);

let me;
let at = anywhere();
let goal = at;
const tally = { eaten: 0, hits: 0 };
const points = (id) => healthOf(me.objects, id)?.state.points;

let busy = false;
/** One action at a time, since each builds on the versions that the last has left. */
async function act(action, count) {
  if (busy) return;
  busy = true;
  const done = await action().catch(({ message }) => tell(message));
  if (done && count) tally[count]++;
  busy = false;
}

function showHealthChanges(avatar) {
  const known = new Map();
  avatar.on('objectGone', ({ id }) => known.delete(id));
  avatar.on('object', ({ id, state }) => {
    if (!id.startsWith('health ')) return;
    const [owner, before] = [id.slice('health '.length), known.get(id)];
    known.set(id, state.points);
    // A first or a restored health is neither a meal nor a hit.
    if (!before || before === state.points) return;
    showHealthChange(owner, state.points - before);
    if (owner !== avatar.id) return;
    if (state.points > before) tell('You ate, and gained 1.');
    else
      tell(state.points > 0 ? `You were hit, and lost ${before - state.points}.` : 'You were beaten, and start again.');
  });
}

$('canvas').addEventListener('click', ({ offsetX, offsetY }) => {
  goal = toWorld(offsetX, offsetY);
});
$('#forage').addEventListener('click', () => {
  goal = nearest(foodIn(me.objects), at) ?? at;
});
$('#attack').addEventListener('click', () => {
  const victim = nearest(me.neighbors.values(), at);
  if (victim && gap(victim, at) <= 2 * REACH) act(() => attack(me, me.objects, victim), 'hits');
  else goal = victim ?? at;
});

setInterval(() => {
  for (const button of $('#buttons').children) button.disabled = !me?.connected;
  if (!me?.connected) return;
  if (gap(at, goal) > 0.01) {
    at = stepToward(at, goal, 0.5);
    me.move(at);
  }
  const food = nearest(foodIn(me.objects), at);
  if (!(points(me.id) > 0)) act(() => revive(me, me.objects));
  else if (food && gap(food, at) <= REACH) act(() => eat(me, me.objects, food), 'eaten');
  $('#score').replaceChildren(`Health ${points(me.id) ?? 0}, eaten ${tally.eaten}, hits ${tally.hits}`);
}, 50);

requestAnimationFrame(function frame() {
  requestAnimationFrame(frame);
  if (!me) return;
  clear();
  for (const food of foodIn(me.objects)) drawDot(food, 4, '#9be564');
  for (const other of me.neighbors.values()) drawAvatar(other.id, me.smoothed(other), '#ff6f9c', points(other.id));
  drawAvatar(me.id, at, '#ffa63d', points(me.id));
});

const showStatus = (text) => $('#status').replaceChildren(text);
stayInWorld('world', {
  position: () => at,
  onJoin(avatar) {
    me = avatar;
    showHealthChanges(avatar);
    tell('Click the field to walk.');
  },
  showStatus,
}).catch(({ message }) => showStatus(`${message} Reload to try again.`));
