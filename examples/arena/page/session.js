// Keeps a player in the world through outages, and through restarts of the game's server.
import { showStatus } from './hud.js';
import { connect } from './kiwano.js';

/** The SDK resumes after a short outage. After a longer one the world may have a new port. */
const RESUME_FOR_MS = 4000;
const ASK_TIMEOUT_MS = 5000;
const RETRY_MS = 1000;
const [REPLACED, KICKED, BANNED] = [4502, 4503, 4505];
const OFFLINE = 'No connection to the server. Trying again…';

async function join(state) {
  for (;;) {
    try {
      const reply = await fetch('/world', { signal: AbortSignal.timeout(ASK_TIMEOUT_MS) });
      const url = await reply.text();
      if (!reply.ok) throw new Error(url);
      // The rules choose the position, and check the state.
      return await connect(url, { x: 0, y: 0, state, reconnectTimeoutMs: RESUME_FOR_MS });
    } catch (error) {
      console.warn(error.message);
      showStatus(OFFLINE);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** Joins, and joins again whenever the avatar is lost. `onJoin` gets each new avatar. */
export async function stayInWorld(state, onJoin) {
  showStatus('Joining…');
  for (;;) {
    const me = await join(state);
    me.on('drop', () => showStatus(OFFLINE));
    me.on('reconnect', () => showStatus(''));
    showStatus('');
    onJoin(me);
    const { code, reason } = await new Promise((resolve) => me.on('close', resolve));
    if ([REPLACED, KICKED, BANNED].includes(code))
      return showStatus(`You were disconnected (${reason || code}). Reload to come back.`);
    showStatus(OFFLINE);
  }
}
