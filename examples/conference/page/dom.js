// What others wrote reaches the page as text, never as HTML.
export const $ = (selector) => document.querySelector(selector);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The state of the connection, which stays for as long as it is true. */
export const showStatus = (text) => $('#status').replaceChildren(text);
export const showProblem = (text) => $('#problem').replaceChildren(text);

/** Runs a request to the world, and shows why if it fails. Resolves with whether it worked. */
export async function attempt(me, request) {
  try {
    if (!me.connected) throw new Error('Not sent. Try again when the connection is back.');
    showProblem('');
    await request();
    return true;
  } catch ({ message }) {
    showProblem(message);
    return false;
  }
}

export function colorOf(name) {
  const hue = [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 7);
  return `oklch(0.58 0.14 ${hue})`;
}
