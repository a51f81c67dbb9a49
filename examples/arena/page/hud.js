// The text around the picture. Names come from players, so everything is set as text.
import { FULL_HP } from './physics.js';

const NEWS_MS = 3000;
const $ = (selector) => document.querySelector(selector);
let newsTimer;

function write(selector, text) {
  if ($(selector).textContent !== text) $(selector).textContent = text;
}

export const showStatus = (text) => write('#status', text);

export function tell(text) {
  write('#news', text);
  clearTimeout(newsTimer);
  newsTimer = setTimeout(() => write('#news', ''), NEWS_MS);
}

export function flash() {
  $('main').animate({ backgroundColor: ['#ff2d5544', 'transparent'] }, 300);
}

export function showPlayer({ me, atPortal }) {
  const inArena = me.space === 'default';
  write('#place', inArena ? 'Arena' : 'Dungeon');
  write('#hp', `${me.trusted.hp}`);
  write('#gold', `${me.private?.gold ?? 0} gold`);
  write('#portal', inArena ? 'Enter a dungeon' : 'Back to the arena');
  $('#bar').style.scale = `${me.trusted.hp / FULL_HP} 1`;
  $('#portal').hidden = !atPortal();
}

/** Resolves with the name and the team that the visitor chooses. */
export async function askAtDoor() {
  const door = $('#door');
  const team = await new Promise((resolve) =>
    door.addEventListener('submit', (event) => {
      event.preventDefault();
      resolve(event.submitter.value);
    }),
  );
  [door.hidden, $('main').hidden, $('main').className] = [true, false, team];
  return { name: door.elements.name.value, team };
}
