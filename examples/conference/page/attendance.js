// The host's list of who has come, and for how long.
import { $, attempt, element } from './dom.js';

const minutes = (ms) => `${(ms / 60_000).toFixed(1)} min`;

export function showAttendance(me) {
  function row({ id, totalMs, hallMs, online, banned }) {
    const onclick = () => attempt(me, () => me.call('ban', { id, on: false }).then(() => showAttendance(me)));
    const status = banned ? element('button', { onclick }, 'Unban') : element('mark', {}, online ? 'here' : 'away');
    const times = element('small', {}, `${minutes(totalMs)}, in the hall ${minutes(hallMs)}`);
    return element('li', {}, element('bdi', {}, id), times, status);
  }
  return attempt(me, async () => $('#attendance ul').replaceChildren(...(await me.call('attendance')).map(row)));
}
