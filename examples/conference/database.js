// Everything that outlasts a visit, in one JSON file. Only this module knows that, so put your own database here.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const { DATA_FILE = fileURLToPath(new URL('people.json', import.meta.url)) } = process.env;
const MAX_PEOPLE = 10_000;
const SAVE_AFTER_MS = 1000;

const stored = existsSync(DATA_FILE) ? JSON.parse(readFileSync(DATA_FILE, 'utf8')) : [];
// Whoever was present when the server crashed is so no longer.
const people = new Map(stored.map(({ present, ...person }) => [person.id.toLowerCase(), person]));
let timer;

export function save() {
  clearTimeout(timer);
  timer = undefined;
  writeFileSync(`${DATA_FILE}.new`, JSON.stringify([...people.values()]));
  renameSync(`${DATA_FILE}.new`, DATA_FILE);
}

export const loadPerson = async (id) => people.get(id.toLowerCase());
export const findPeople = async (matches) => [...people.values()].filter(matches);

/** Gives the person of that name, who may have another owner, or nothing if the conference is full. */
export async function register(id, owner) {
  const key = id.toLowerCase();
  if (!people.has(key) && people.size < MAX_PEOPLE) {
    people.set(key, { id, owner, role: 'guest', muted: false, friends: [], blocked: [], guests: [], attendedMs: {} });
    timer ??= setTimeout(save, SAVE_AFTER_MS);
  }
  return people.get(key);
}

/** Stores the fields that `change` returns. An unknown id, such as a bot's, is skipped. */
export async function changePerson(id, change) {
  const person = people.get(id.toLowerCase());
  if (!person) return;
  Object.assign(person, change(person));
  timer ??= setTimeout(save, SAVE_AFTER_MS);
}
