// A text game. A player types a name, and then "go X Y" or "say WORDS".
import { serve } from './bridge.js';

await serve({
  name: 'tavern',
  port: 7501,
  spawn: { x: 0, y: 0 },
  read(line, position) {
    const [verb, ...words] = line.trim().split(/\s+/);
    if (!position) return { name: verb };
    if (verb === 'go') return { to: { x: Number(words[0]), y: Number(words[1]) } };
    if (verb === 'say') return { text: words.join(' ') };
    throw new Error('try "go X Y" or "say WORDS"');
  },
  write: {
    seen: ({ id, x, y }) => oneLine(`${id} is at ${x} ${y}`),
    gone: ({ id }) => oneLine(`${id} is gone`),
    heard: (from, text) => oneLine(`${from} says: ${text}`),
    refused: (why) => `Sorry: ${why}`,
  },
});

/** Words from another game may hold line breaks and terminal codes. */
function oneLine(text) {
  return text.replace(/\p{Cc}/gu, ' ');
}
