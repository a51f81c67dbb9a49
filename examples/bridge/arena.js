// A game of JSON lines: {"name":"bob"}, and then {"dash":[dx,dy]} or {"shout":"words"}.
import { serve } from './bridge.js';

await serve({
  name: 'arena',
  port: 7502,
  spawn: { x: 10, y: 0 },
  read(line, position) {
    const { name, dash, shout } = JSON.parse(line);
    if (!position) return { name };
    return { to: dash && { x: position.x + dash[0], y: position.y + dash[1] }, text: shout };
  },
  write: {
    seen: ({ id, x, y }) => JSON.stringify({ see: id, x, y }),
    gone: ({ id }) => JSON.stringify({ gone: id }),
    heard: (from, text) => JSON.stringify({ from, text }),
    refused: (error) => JSON.stringify({ error }),
  },
});
