// One visitor. All that others wrote reaches the page as text, never as HTML.
import { drawScene, FIELD, toWorld } from './draw.js';
import { connect } from './kiwano.js';

const SINGER = 'The Singer';
const METERS_A_STEP = 0.6;

const $ = (selector) => document.querySelector(selector);
const nameOf = (id) => id.replace(/#\w+$/, '');
const notify = (text) => $('#notice').replaceChildren(text);

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function onSubmit(selector, handle) {
  $(selector).addEventListener('submit', (event) => {
    event.preventDefault();
    notify('');
    handle(new FormData(event.target)).catch((error) => notify(error.message));
  });
}

const scene = { me: undefined, singer: undefined, near: [], grid: undefined };

async function joinTeam(avatar, group) {
  const addLine = (id, text) => {
    $('#chat').append(element('li', element('bdi', nameOf(id)), text));
    if ($('#chat').children.length > 100) $('#chat li').remove();
    $('#chat').scrollTop = $('#chat').scrollHeight;
  };
  avatar.on('message', (message) => {
    if (message.group === group && typeof message.data?.say === 'string') addLine(message.from, message.data.say);
  });
  onSubmit('#say', async (form) => {
    await avatar.send({ say: form.get('text') }, { group });
    addLine(avatar.id, form.get('text'));
    $('#say').reset();
  });

  // The set stays up to date by itself.
  const online = await avatar.presence(group);
  const showOnline = () => $('#online').replaceChildren(...[...online].map((id) => element('li', nameOf(id))));
  avatar.on('presence', showOnline);
  showOnline();
  $('#team').hidden = false;
}

function watchShow(avatar) {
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
  avatar.watchDensity(FIELD);
}

function walkOnClick(avatar) {
  let goal = scene.me;
  $('canvas').addEventListener('click', (event) => {
    goal = toWorld($('canvas'), event.offsetX, event.offsetY);
  });
  setInterval(() => {
    const { x, y } = scene.me;
    const distance = Math.hypot(goal.x - x, goal.y - y);
    if (distance < METERS_A_STEP) return;
    scene.me = { x: x + ((goal.x - x) * METERS_A_STEP) / distance, y: y + ((goal.y - y) * METERS_A_STEP) / distance };
    avatar.move(scene.me);
  }, 50);
}

let avatar;

onSubmit('#door', async (form) => {
  $('#door').hidden = true;
  try {
    const { url, token, error } = await (await fetch(`ticket?${new URLSearchParams(form)}`)).json();
    if (error) throw new Error(error);
    const spot = { x: 60 * Math.random() - 30, y: -45 };
    avatar = await connect(url, { token, ...spot });
    scene.me = spot;
  } finally {
    $('#door').hidden = avatar !== undefined;
  }
  avatar.on('drop', () => notify('Reconnecting…'));
  avatar.on('reconnect', () => notify(''));
  avatar.on('close', () => notify('The connection has ended. Reload to come back.'));
  addEventListener('pagehide', () => avatar.leave());
  watchShow(avatar);
  walkOnClick(avatar);
  await joinTeam(avatar, form.get('team'));
});

requestAnimationFrame(function frame(nowMs) {
  const { me, singer, near, grid } = scene;
  const smoothed = (neighbor) => avatar.smoothed(neighbor);
  drawScene($('canvas'), nowMs, { me, grid, singer: singer && smoothed(singer), near: near.map(smoothed) });
  requestAnimationFrame(frame);
});
