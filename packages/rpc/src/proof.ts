import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';

/** How far apart two members' clocks may be, and so how long a proof is good. */
export const PROOF_WINDOW_MS = 300_000;

/** Twice this many proofs are remembered, in a few MiB. Only a dispatcher, whose calls change nothing, gets more in a window. */
const SEEN_LIMIT = 10_000;

export type ProofVerdict = { answer?: string } | { refusal: string };

const OTHER_SECRET = 'the two ends differ in --fleet-secret: give every role the same one';
export const NO_SECRET = 'only one end has a --fleet-secret: give every role the same one';

function sign(secret: string, ...parts: string[]): string {
  return createHmac('sha256', secret).update(JSON.stringify(parts)).digest('base64url');
}

function same(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/**
 * Shows that both ends of a call know a secret. The caller signs the method, the address that it dialed, the time
 * and a nonce, with each secret that it has, so whoever is dialed cannot use the proof elsewhere. The other end
 * signs the same in answer, but only after a good proof: knocking yields nothing to guess the secret from.
 */
export class Proofs {
  readonly #secrets: string[];
  #seen = new Set<string>();
  #seenBefore = new Set<string>();

  /** With no secret, it gets on only with others that have none. */
  constructor(secrets: string[]) {
    this.#secrets = secrets;
  }

  offer(path: string, address: string, nowMs: number): { proof?: string; accepts(answer?: string): boolean } {
    if (this.#secrets.length === 0) return { accepts: () => true };
    const terms = [encodeURIComponent(address), String(nowMs), randomBytes(16).toString('base64url')];
    return {
      proof: [...terms, ...this.#secrets.map((secret) => sign(secret, 'call', path, ...terms))].join(' '),
      accepts: (answer = '') => this.#secrets.some((secret) => same(answer, sign(secret, 'answer', path, ...terms))),
    };
  }

  /** `address` is the one that this member advertises. */
  judge(proof: string | undefined, path: string, address: string, nowMs: number): ProofVerdict {
    if (proof === undefined && this.#secrets.length === 0) return {};
    if (proof === undefined || this.#secrets.length === 0) return { refusal: NO_SECRET };
    const [dialed, time, nonce, ...signatures] = proof.split(' ', 5);
    const secret = this.#secrets.find((own) => {
      const expected = sign(own, 'call', path, dialed, time, nonce);
      return signatures.some((signature) => same(signature, expected));
    });
    if (secret === undefined) return { refusal: OTHER_SECRET };
    if (dialed !== encodeURIComponent(address)) {
      return { refusal: 'the call was meant for another address: check --advertise' };
    }
    if (!(Math.abs(nowMs - Number(time)) <= PROOF_WINDOW_MS)) {
      return { refusal: `the two clocks are over ${PROOF_WINDOW_MS / 60_000} minutes apart: set them right` };
    }
    if (!this.#isNew(nonce)) return { refusal: 'the call repeats an earlier one: somebody may be reading the network' };
    return { answer: sign(secret, 'answer', path, dialed, time, nonce) };
  }

  #isNew(nonce: string): boolean {
    if (this.#seen.has(nonce) || this.#seenBefore.has(nonce)) return false;
    if (this.#seen.size === SEEN_LIMIT) [this.#seenBefore, this.#seen] = [this.#seen, new Set()];
    this.#seen.add(nonce);
    return true;
  }
}
