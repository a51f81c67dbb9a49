import { expect } from 'vitest';

/** Each id's events in a word each. It fails if two visits of an id overlap, or an event lies outside its visit. */
export function stories(events) {
  const told = new Map();
  const open = new Map();
  for (const { id, type, visit, reason, name } of events) {
    if (open.get(id) !== (type === 'join' ? undefined : visit)) expect.fail(`a ${type} of ${id} is out of place`);
    open.set(id, type === 'leave' ? undefined : visit);
    told.set(id, told.get(id) ?? []);
    told.get(id).push(reason ?? name ?? type);
  }
  return Object.fromEntries(told);
}

/** Gives a function that reads on, and returns all events so far. */
export function follow(api, after?) {
  const all = [];
  return async () => {
    for (;;) {
      const { status, events, next } = await api.get('events', after ? { after } : {});
      expect(status).toBe(200);
      after = next;
      if (events.length === 0) return all;
      all.push(...events);
    }
  };
}
