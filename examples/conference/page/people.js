// The list of the people in view and in the person's own lists, with what can be done about each.
import { addNotice } from './chat.js';
import { $, attempt, colorOf, element } from './dom.js';
import { arrivalIn, friendGroup, roomOf } from './venue.js';

const REDRAW_MS = 300;

/** Each action is a label, the name of a call, and the call's `on`. */
function describe(me, id, { inCall, online }) {
  const is = (list) => me.private[list].includes(id);
  const { role, muted } = me.neighbors.get(id)?.trusted ?? {};
  const tags = [
    role !== 'guest' && role,
    muted && 'muted',
    inCall && 'in call',
    is('friends') && (online ? 'friend, online' : 'friend, offline'),
    is('askedBy') && 'wants to be friends',
    is('invitedBy') && 'invited you',
    is('blocked') && 'blocked',
  ];
  const toggle = (call, on, labels) => [labels[Number(on)], call, !on];
  const actions = [
    is('invitedBy') && ['Visit room', 'visit'],
    !is('blocked') && toggle('friend', is('added'), ['Add friend', is('friends') ? 'Unfriend' : 'Cancel request']),
    !is('blocked') && toggle('invite', is('guests'), ['Invite to my room', 'Uninvite']),
    toggle('block', is('blocked'), ['Block', 'Unblock']),
  ];
  if (me.trusted.role === 'host' && role && role !== 'host')
    actions.push(
      toggle('speaker', role === 'speaker', ['Make speaker', 'Make guest']),
      toggle('mute', Boolean(muted), ['Mute', 'Unmute']),
      ['Ban', 'ban', true],
    );
  return { tags: tags.filter(Boolean), actions: actions.filter(Boolean) };
}

function fillRow(me, row, id, { tags, actions }) {
  const act = (call, on) => (call === 'visit' ? me.travel(arrivalIn(roomOf(id))) : me.call(call, { id, on }));
  const buttons = actions.map(([label, call, on]) => {
    const onclick = () => (call !== 'ban' || confirm(`Ban ${id} for a day?`)) && attempt(me, () => act(call, on));
    return element('button', { onclick, name: call }, label);
  });
  const focused = row.contains(document.activeElement) && document.activeElement.name;
  row.querySelector('span').replaceChildren(...tags.map((tag) => element('mark', {}, tag)));
  row.querySelector('div').replaceChildren(...buttons);
  buttons.find(({ name }) => name === focused)?.focus();
}

function newRow(id) {
  const face = element('i', { style: `background: ${colorOf(id)}`, ariaHidden: true }, [...id][0]);
  const summary = element('summary', {}, face, element('bdi', {}, id), element('span', {}));
  return element('li', {}, element('details', { name: 'person' }, summary, element('div', {})));
}

export function startPeople(me, calls) {
  const rows = new Map();
  const presence = new Map();
  let known = { friends: [], askedBy: [], invitedBy: [] };

  function readLists() {
    if (!me.private) return;
    const fresh = (list) => me.private[list].filter((id) => !known[list].includes(id));
    for (const id of fresh('askedBy')) addNotice(`${id} wants to be friends. Answer under People.`);
    for (const id of fresh('invitedBy')) addNotice(`${id} invites you to a private room. Go there under People.`);
    // Each friendship is a group of two, whose presence tells whether the friend is online on any floor.
    for (const id of fresh('friends'))
      me.presence(friendGroup(me.id, id)).then((online) => presence.set(id, online), console.warn);
    known = me.private;
  }
  me.on('self', readLists);

  // Rows stay in place and change only when they differ, so that focus and a tap are not lost.
  setInterval(() => {
    if (!me.private) return;
    const inView = [...me.neighbors.values()].filter(({ trusted }) => trusted && trusted.role !== 'bot');
    const ids = new Set([...inView.map(({ id }) => id), ...Object.values(me.private).flat()]);
    for (const [id, { row }] of rows) if (!ids.has(id) && rows.delete(id)) row.remove();
    for (const id of ids) {
      const person = describe(me, id, { inCall: calls.get(id)?.isConnected(), online: presence.get(id)?.has(id) });
      const { row = $('#people ul').appendChild(newRow(id)), shown } = rows.get(id) ?? {};
      if (shown !== JSON.stringify(person)) fillRow(me, row, id, person);
      rows.set(id, { row, shown: JSON.stringify(person) });
    }
    $('#count').textContent = ids.size || '';
  }, REDRAW_MS);
}
