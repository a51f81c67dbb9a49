// Two avatars play rock, paper, scissors. Each tells only the arbiter, so neither can wait for the other's hand.
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from 'kiwano/client';
import { startWorld } from '../shared/host.js';

const BEATS = { rock: 'scissors', paper: 'rock', scissors: 'paper' };
const url = await startWorld(['--shards', '1'], {});

/** What every client of the game runs, in case that it is chosen. */
function judge(me) {
  const hands = new WeakMap();
  // A new arbiter asks again, so a duel outlives one who leaves.
  me.on('duty', ({ duty }) => duty.arbiter === me.id && duty.send('show'));
  me.on('dutyMessage', ({ duty, from, data }) => {
    if (duty.arbiter !== me.id || !Object.hasOwn(BEATS, data)) return;
    const shown = hands.get(duty) ?? new Map();
    hands.set(duty, shown.has(from) ? shown : shown.set(from, data));
    if (shown.size < 2) return;
    hands.delete(duty);
    console.log([...shown].map(([id, hand]) => `${id} shows ${hand}`).join(', '));
    const [winner] = [...shown].find(([, hand]) => [...shown.values()].includes(BEATS[hand])) ?? [];
    duty.send(winner ? { winner } : 'show');
  });
}

function fight(me) {
  me.on('dutyMessage', ({ duty, from, data }) => {
    if (from !== duty.arbiter) return;
    if (data === 'show') duty.send(Object.keys(BEATS)[Math.floor(3 * Math.random())], { to: from });
    else if (data.winner === me.id) duty.release();
  });
}

const ids = ['Red', 'Blue', 'Bystander 1', 'Bystander 2', 'Bystander 3'];
const avatars = await Promise.all(ids.map((id, x) => connect(url, { id, x, y: x % 2, capacity: 2 })));
for (const avatar of avatars) for (const part of [judge, fight]) part(avatar);

const [red] = avatars;
red.on('duty', ({ duty }) => console.log(`${duty.arbiter} judges`));
// Any member can end a duty, so only the arbiter's word says who has won.
let winner;
red.on('dutyMessage', ({ duty, from, data }) => {
  if (from === duty.arbiter) winner ??= data.winner;
});
red.on('dutyEnd', ({ reason, by }) => {
  console.log(winner ? `${winner} wins` : `No verdict: ${reason}${by ? ` (${by})` : ''}`);
  process.exit(winner ? 0 : 1);
});
while (!(await red.requestArbiter(['Blue']).catch((error) => console.error(error.message)))) await sleep(500);
