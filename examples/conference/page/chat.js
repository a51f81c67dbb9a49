// Text for everybody who sees the sender.
import { $, attempt, colorOf, element } from './dom.js';
import { isOnStage, MAX_CHAT_LENGTH, planOf } from './venue.js';

const MAX_LINES = 200;
const BUBBLE_MS = 6000;
/** A reader who is this near the newest line follows the chat. */
const FOLLOW_PIXELS = 4;

function addLine(className, ...children) {
  const [lines, scroller] = [$('#lines'), $('#scroller')];
  const [fromEnd, oldHeight] = [-scroller.scrollTop, scroller.scrollHeight];
  lines.append(element('li', { className }, ...children));
  if (fromEnd > FOLLOW_PIXELS) scroller.scrollTop = oldHeight - scroller.scrollHeight - fromEnd;
  if (lines.children.length > MAX_LINES) lines.firstChild.remove();
}

export const addNotice = (text) => addLine('notice', text);

/** Gives what each avatar has just said, by its id. */
export function startChat(me) {
  const bubbles = new Map();
  const field = Object.assign($('#say input'), { maxLength: MAX_CHAT_LENGTH });

  function show(id, trusted, position, text) {
    const name = element('bdi', { style: `--color: ${colorOf(trusted?.name ?? id)}` }, trusted?.name ?? id);
    const role = trusted?.role && trusted.role !== 'guest' ? [element('mark', {}, trusted.role)] : [];
    addLine(position && isOnStage(me.space, position) ? 'said stage' : 'said', name, ...role, element('p', {}, text));
    bubbles.set(id, text);
    setTimeout(() => bubbles.get(id) === text && bubbles.delete(id), BUBBLE_MS);
  }
  me.on('message', ({ from, data }) => {
    const sender = me.neighbors.get(from);
    if (typeof data.say === 'string') show(from, sender?.trusted, sender, data.say);
  });
  me.on('space', ({ space }) => addNotice(`You entered: ${planOf(space).title}`));

  $('#say').onsubmit = async (event) => {
    event.preventDefault();
    const say = field.value.trim();
    if (!say) return;
    // Emptied at once, so that a double click finds nothing more to send.
    field.value = '';
    if (await attempt(me, () => me.send({ say }))) {
      show(me.id, me.trusted, me.position, say);
      $('#scroller').scrollTop = 0;
    } else field.value = `${say} ${field.value}`.trim();
  };
  return bubbles;
}
