// For the pages: keeps a player in the world through outages, and through restarts of the example's server.
import { connect } from './kiwano.js';

/** The SDK resumes after a short outage. After a longer one the world may have a new port and secret. */
const RESUME_FOR_MS = 4000;
const ASK_TIMEOUT_MS = 5000;
const RETRY_MS = 1000;
const [LEFT, REPLACED, KICKED] = [1000, 4502, 4503];
const OFFLINE = 'No connection to the server. Trying again…';

/** The server's answer that asking again would not change. */
class Refusal extends Error {}

async function askServer(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(ASK_TIMEOUT_MS) });
  const { error, ...answer } = await response.json();
  if (!response.ok) throw response.status < 500 ? new Refusal(error) : new Error(error);
  return answer;
}

async function join(path, position, showStatus) {
  for (;;) {
    try {
      const { url, token } = await askServer(path);
      return await connect(url, { token, ...position(), reconnectTimeoutMs: RESUME_FOR_MS });
    } catch (error) {
      if (error instanceof Refusal) throw error;
      console.warn(error.message);
      showStatus(OFFLINE);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/**
 * Joins with the `url` and `token` that the page's server gives at `path`, and again whenever the avatar is lost.
 * `onJoin` gets each new avatar, and `showStatus` a text that is empty while all is well. Rejects if `path` refuses.
 */
export async function stayInWorld(path, { position, onJoin, showStatus }) {
  for (;;) {
    const avatar = await join(path, position, showStatus);
    const leave = () => avatar.leave();
    addEventListener('pagehide', leave);
    avatar.on('drop', () => showStatus(OFFLINE));
    avatar.on('reconnect', () => showStatus(''));
    showStatus('');
    onJoin(avatar);
    const { code, reason } = await new Promise((resolve) => avatar.on('close', resolve));
    removeEventListener('pagehide', leave);
    if (code === REPLACED || code === KICKED)
      return showStatus(`You were disconnected (${reason || code}). Reload to come back.`);
    // A page that has left goes on from here if the visitor comes back to it.
    if (code !== LEFT) showStatus(OFFLINE);
  }
}
