// Adds up how long each person has been where, from the world's events.
import { changePerson, findPeople } from './database.js';
import { ownerOf } from './page/venue.js';

const MAX_ROWS = 80;

function attendedUntil({ attendedMs, present }, time) {
  if (!present) return attendedMs;
  return { ...attendedMs, [present.place]: (attendedMs[present.place] ?? 0) + Math.max(0, time - present.since) };
}

function record({ type, id, space, time }) {
  // Who met whom in a private room stays private.
  const present = type === 'leave' ? undefined : { place: ownerOf(space) ? 'rooms' : space, since: time };
  return changePerson(id, (person) => ({ attendedMs: attendedUntil(person, time), present }));
}

/** Runs until the world stops. With a world that outlives this process, store the cursor too. */
export async function recordAttendance(api) {
  const onGap = () => console.warn('Some events are lost, so attendance may be wrong.');
  for await (const event of api.events({ onGap })) if (event.type !== 'custom') await record(event);
  for (const { id } of await findPeople(({ present }) => present))
    await record({ type: 'leave', id, time: Date.now() });
}

/** The people who have stayed longest. */
export async function readAttendance() {
  const rows = (await findPeople(() => true)).map((person) => {
    const attendedMs = attendedUntil(person, Date.now());
    const totalMs = Object.values(attendedMs).reduce((sum, ms) => sum + ms, 0);
    const [online, banned] = [Boolean(person.present), person.bannedUntil > Date.now()];
    return { id: person.id, totalMs, hallMs: attendedMs.hall ?? 0, online, banned };
  });
  return rows.sort((a, b) => b.banned - a.banned || b.totalMs - a.totalMs).slice(0, MAX_ROWS);
}
