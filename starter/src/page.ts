import { connect, predict } from 'kiwano/client';
import { direction } from './controls.ts';
import { drawField, drawGem, drawPlayer } from './draw.ts';
import { STEPS_PER_SECOND, step } from './game.ts';
// Only the type, so the rules stay out of the page.
import type rules from './rules.ts';

const STEP_MS = 1000 / STEPS_PER_SECOND;
/** A hidden tab draws no frames, and does not make up for them. */
const MAX_FRAME_MS = 100;

const status = document.querySelector('#status') as HTMLElement;

async function play() {
  if (!import.meta.env.VITE_WORLD_URL) throw new Error("build the page with VITE_WORLD_URL set to the world's URL");
  const me = await connect<unknown, unknown, typeof rules>(import.meta.env.VITE_WORLD_URL, {
    x: 0,
    y: 0,
  });
  // The player moves at once, and the server's answer corrects any difference.
  const walker = predict(me, step);

  me.on('update', () => {
    const names = [...me.neighbors.values()].map(({ trusted }) => trusted?.name);
    status.textContent = `You see ${names.join(', ') || 'nobody yet'}.`;
  });
  me.on('drop', () => (status.textContent = 'Reconnecting…'));
  me.on('close', ({ reason }) => (status.textContent = `Disconnected: ${reason}`));

  let steppedToMs = performance.now();
  function frame(nowMs: number) {
    steppedToMs = Math.max(steppedToMs, nowMs - MAX_FRAME_MS);
    for (; steppedToMs < nowMs; steppedToMs += STEP_MS) {
      const wanted = direction(walker.position);
      if (wanted) walker.input(wanted);
    }

    drawField();
    if (me.private) drawGem(me.private.gem);
    for (const other of me.neighbors.values()) drawPlayer(me.smoothed(other), other.trusted, '#7cb8ff');
    drawPlayer(walker.smoothed(), me.trusted, '#9be564');
    requestAnimationFrame(frame);
  }
  requestAnimationFrame(frame);
}

play().catch((error) => (status.textContent = `Cannot join: ${error.message}`));
