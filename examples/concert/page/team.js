// The roster and the chat of the visitor's team. All that others wrote reaches the page as text, never as HTML.
const MAX_LINES = 200;
/** A reader who is this near the newest line follows the chat. */
const FOLLOW_PIXELS = 4;

const [form, field, chat, scroller, roster, problem] = [
  '#say',
  '#say input',
  '#chat',
  '#scroller',
  '#online',
  '#problem',
].map((selector) => document.querySelector(selector));
const nameOf = (id) => id.replace(/#\w+$/, '');

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function addLine(id, text) {
  const [fromEnd, oldHeight] = [-scroller.scrollTop, scroller.scrollHeight];
  chat.append(element('li', element('bdi', nameOf(id)), text));
  if (fromEnd > FOLLOW_PIXELS) scroller.scrollTop = oldHeight - scroller.scrollHeight - fromEnd;
  if (chat.children.length > MAX_LINES) chat.firstChild.remove();
}

async function say(avatar, group) {
  const text = field.value.trim();
  if (!text) return;
  if (!avatar.connected) return problem.replaceChildren('Not sent. Send it again when the connection is back.');
  // Emptied at once, so that a double click finds nothing more to send.
  form.reset();
  problem.replaceChildren();
  try {
    await avatar.send({ say: text }, { group });
    addLine(avatar.id, text);
    scroller.scrollTop = 0;
  } catch ({ message }) {
    field.value = `${text} ${field.value}`.trim();
    problem.replaceChildren(`Sending failed: ${message}`);
  }
}

export async function joinTeam(avatar, group) {
  avatar.on('message', (message) => {
    if (message.group === group && typeof message.data?.say === 'string') addLine(message.from, message.data.say);
  });
  // It takes the place of the handler of an earlier avatar.
  form.onsubmit = (event) => {
    event.preventDefault();
    say(avatar, group);
  };
  document.querySelector('#team').hidden = false;

  // The set stays up to date by itself.
  const online = await avatar.presence(group);
  const showOnline = () => roster.replaceChildren(...[...online].map((id) => element('li', nameOf(id))));
  avatar.on('presence', showOnline);
  showOnline();
}
