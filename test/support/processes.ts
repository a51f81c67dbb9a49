import { PrivateRedis } from '@kiwano/registry/testing';
import { onTestFinished } from 'vitest';
import { type Role, RoleFleet, type Variables } from './role-fleet.ts';

export { API_KEY, type RoleOptions, RoleProcess } from './role-fleet.ts';

/** For `expect.poll`. A poll ends as soon as its condition holds, and starting Node on a busy machine is slow. */
export const PATIENTLY = { timeout: 40_000, interval: 100 };

/** A fleet that is killed when the test ends. Skip with `lacksPrivateRedis`, and create it inside a test. */
export class ProcessFleet extends RoleFleet {
  /** Starts nothing, not even Redis. */
  static async create(variables: Variables = {}, redis?: PrivateRedis) {
    const fleet = new ProcessFleet(redis ?? (await PrivateRedis.create()), variables);
    onTestFinished(() => fleet.stop());
    return fleet;
  }

  static async start(counts: Partial<Record<Role, number>> = {}, variables: Variables = {}) {
    return (await ProcessFleet.create(variables)).startRoles(counts);
  }
}
