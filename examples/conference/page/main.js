// Logs in, connects, and starts the parts of the page.
import { connect } from 'kiwano/client';
import { showAttendance } from './attendance.js';
import { addNotice, startChat } from './chat.js';
import { $, attempt, showStatus } from './dom.js';
import { drawScene } from './draw.js';
import { startPeople } from './people.js';
import { arrivalIn, roomOf } from './venue.js';
import { startVoice } from './voice.js';
import { startWalking } from './walk.js';

const TICKET_TIMEOUT_MS = 5000;
const REPLACED = 4502;

localStorage.browserKey ??= crypto.getRandomValues(new Uint32Array(4)).join('-');
const hostKey = new URLSearchParams(location.hash.slice(1)).get('host');
// The host's key must not travel with a copied address.
history.replaceState(null, '', location.pathname);

async function fetchTicket(name) {
  const body = JSON.stringify({ name, browserKey: localStorage.browserKey, hostKey });
  const response = await fetch('ticket', { method: 'POST', body, signal: AbortSignal.timeout(TICKET_TIMEOUT_MS) });
  const ticket = await response.json();
  if (!response.ok) throw new Error(ticket.error);
  return ticket;
}

function startControls(me) {
  const places = [...document.querySelectorAll('#places button')];
  const spaceOf = (button) => button.value || roomOf(me.id);
  for (const button of places)
    button.onclick = () => spaceOf(button) !== me.space && attempt(me, () => me.travel(arrivalIn(spaceOf(button))));
  function show() {
    for (const button of places) button.ariaPressed = spaceOf(button) === me.space;
    $('#tabs [value=attendance]').hidden = me.trusted?.role !== 'host';
  }
  for (const event of ['space', 'self']) me.on(event, show);
  show();

  const tabs = [...$('#tabs').children];
  for (const tab of tabs)
    tab.onclick = () => {
      for (const each of tabs) {
        each.ariaPressed = each === tab;
        $(`#${each.value}`).hidden = each !== tab;
      }
      if (tab.value === 'attendance') showAttendance(me);
    };
}

async function enter(name) {
  const { url, iceServers } = await fetchTicket(name);
  // The rules choose where the avatar starts. Each reconnect gets a new token, which a restarted server accepts.
  const me = await connect(url, { x: 0, y: 0, token: async () => (await fetchTicket(name)).token });
  me.on('drop', () => showStatus('No connection to the server. Trying again…'));
  me.on('reconnect', () => showStatus(''));
  me.on('close', ({ code, reason }) =>
    showStatus(`${code === REPLACED ? 'You have entered in another tab.' : reason} Reload to come back.`),
  );

  const [walk, bubbles, calls] = [startWalking(me), startChat(me), startVoice(me, iceServers)];
  startPeople(me, calls);
  startControls(me);
  addNotice('Tap the floor, or walk with the arrow keys. Join voice to talk to the people in your circle.');
  // A name and a role come from `trusted`, which no client can write.
  function toPerson({ id, trusted }, position) {
    const [inCall, speaking] = [calls.get(id)?.isConnected(), calls.get(id)?.isSpeaking()];
    return { name: id, ...trusted, ...position, inCall, speaking, bubble: bubbles.get(id) };
  }
  requestAnimationFrame(function frame(nowMs) {
    const others = [...me.neighbors.values()].map((other) => toPerson(other, me.smoothed(other)));
    drawScene(me.space, [toPerson(me, walk(nowMs)), ...others]);
    requestAnimationFrame(frame);
  });
}

$('#door').onsubmit = async (event) => {
  event.preventDefault();
  const [name, button] = [$('#door input').value.trim(), $('#door button')];
  if (button.disabled) return;
  button.disabled = true;
  try {
    await enter(name);
    sessionStorage.name = name;
    showStatus('');
    [$('#door').hidden, $('#app').hidden] = [true, false];
  } catch (error) {
    showStatus(error instanceof TypeError ? 'No connection to the server. Try again.' : error.message);
    button.disabled = false;
  }
};
addEventListener('keydown', ({ key, target, isComposing }) => key === 'Escape' && !isComposing && target.blur());

// A tab keeps its name through a reload, and another tab can be somebody else.
if (sessionStorage.name) {
  $('#door input').value = sessionStorage.name;
  $('#door').requestSubmit();
}
