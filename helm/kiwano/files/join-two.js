// `helm test`: two avatars join on one spot, see each other, and pass a message.
import { randomUUID } from 'node:crypto';
import { connect } from 'kiwano/client';

const { TEST_URL: url, KIWANO_API_KEY: token } = process.env;

// Nobody in a live world is likely to stand exactly here, so the two are each other's nearest.
const join = () => connect(url, { id: `helm-test-${randomUUID()}`, token, x: 123.45, y: 678.91 });
const next = (avatar, event, wanted) => new Promise((resolve) => avatar.on(event, (it) => wanted(it) && resolve()));
const meet = (avatar, { id }) => avatar.neighbors.has(id) || next(avatar, 'enter', (other) => other.id === id);

setTimeout(() => {
  console.error(`two avatars did not meet through ${url} within a minute`);
  process.exit(1);
}, 60_000).unref();

const [first, second] = await Promise.all([join(), join()]);
await Promise.all([meet(first, second), meet(second, first)]);
const heard = next(second, 'message', ({ from }) => from === first.id);
first.send('hello', { to: second.id });
await heard;
await Promise.all([first.leave(), second.leave()]);
console.log(`two avatars joined through ${url}, saw each other and passed a message`);
