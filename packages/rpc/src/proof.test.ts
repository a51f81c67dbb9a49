import { expect, test } from 'vitest';
import { PROOF_WINDOW_MS, Proofs } from './proof.ts';

const offer = () => new Proofs(['secret']).offer('/order', 'a:1', 0);

test('a proof is good once, and its answer fits no other call', () => {
  const [proofs, { proof, accepts }] = [new Proofs(['secret']), offer()];
  const { answer } = proofs.judge(proof, '/order', 'a:1', PROOF_WINDOW_MS);
  expect([accepts(answer), offer().accepts(answer), accepts(proof.split(' ')[3])]).toEqual([true, false, false]);
  expect(proofs.judge(proof, '/order', 'a:1', 0).refusal).toContain('repeats');
});

test.each([
  ['/route', 'a:1', 0, '--fleet-secret'],
  ['/order', 'b:1', 0, '--advertise'],
  ['/order', 'a:1', PROOF_WINDOW_MS + 1, 'clocks'],
  ['/order', 'a:1', -PROOF_WINDOW_MS - 1, 'clocks'],
])('it is refused for %s on %s at %i', (path, address, nowMs, cause) => {
  expect(new Proofs(['secret']).judge(offer().proof, path, address, nowMs).refusal).toContain(cause);
});

test.each(['', 'a', 'a%3A1 0 n', 'a%3A1 0 n é'])('%j is no proof', (proof) => {
  expect(new Proofs(['secret']).judge(proof, '/order', 'a:1', 0)).toHaveProperty('refusal');
});
