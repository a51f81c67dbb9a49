import { z } from 'zod';
import { checkParties, checkPolicy } from './arbiter-checks.ts';
import {
  checkAvatarNumber,
  checkCapacity,
  checkCoordinate,
  checkData,
  checkFlag,
  checkId,
  checkLifetime,
  checkRef,
  checkState,
  checkText,
  checkTime,
  checkTtl,
  checkVersion,
} from './checks.ts';
import type { Limits } from './limits.ts';
import type { ClientMessage } from './messages.ts';
import type { Ref } from './ref.ts';

/** Those of `relocate` that a client sends. */
const STEPS = ['ready', 'pause', 'switch', 'stay'] as const;

/**
 * Every client message under the given limits, but for its position, place or area. An issue's path and message,
 * joined, read as one sentence.
 */
export function clientSchema(limits: Limits): z.ZodType<Pick<ClientMessage, 'type' | 'ref'>> {
  function field<T>(check: (value: unknown, limits: Limits) => string | undefined): z.ZodType<T, T> {
    return z.custom<T>().superRefine((value, context) => {
      const problem = check(value, limits);
      if (problem) context.addIssue(problem);
    });
  }

  const coordinate = field<number>(checkCoordinate);
  const id = field<string>(checkId).optional();
  const text = field<string>(checkText).optional();
  const state = field<unknown>(checkState);
  const ref = field<Ref>(checkRef).optional();
  const flag = field<boolean>(checkFlag).optional();
  const time = field<number>(checkTime).optional();
  const write = { ref, id: field<string>(checkId), version: field<number>(checkVersion), key: id, space: id };
  const pose = { z: coordinate.optional(), heading: coordinate.optional() };

  const messages = [
    z.object({
      type: z.literal('join'),
      ref,
      id,
      ...pose,
      state: state.optional(),
      token: text,
      resume: text,
      featured: flag,
      capacity: field(checkCapacity).optional(),
      roaming: flag,
      relocatable: flag,
      standby: flag,
      times: flag,
      differences: flag,
      space: id,
    }),
    z.object({ type: z.literal('travel'), ref, space: field<string>(checkId), ...pose }),
    z.object({
      type: z.literal('input'),
      ref,
      seq: field<number>(checkVersion),
      data: field<unknown>(checkData),
      time,
    }),
    z.object({
      type: z.literal('call'),
      ref,
      name: field<string>(checkId),
      data: field<unknown>(checkData).optional(),
    }),
    z.object({ type: z.literal('token'), ref, token: field<string>(checkText) }),
    z.object({ type: z.literal('move'), ref, ...pose }),
    z.object({ type: z.literal('state'), ref, state }),
    z.object({ type: z.literal('send'), ref, data: field<unknown>(checkData), to: id, group: id, space: id }),
    z.object({
      type: z.literal('relocate'),
      ref,
      step: z.enum(STEPS, { error: `must be one of ${STEPS.join(', ')}` }),
      proxy: id,
    }),
    z.object({ type: z.literal('neighbors'), ref }),
    z.object({ type: z.literal('leave'), ref }),
    z.object({ type: z.literal('ping'), ref }),
    z.object({
      type: z.literal('gateway'),
      ref,
      token: text,
      resuming: field<number>(checkAvatarNumber).optional(),
      rules: flag,
      times: flag,
      differences: flag,
    }),
    z.object({ type: z.literal('presence'), ref, group: field<string>(checkId) }),
    z.object({
      type: z.literal('watch'),
      ref,
      token: text,
      actors: flag,
      relocatable: flag,
      standby: flag,
      space: id,
      times: flag,
      differences: flag,
    }),
    z.object({ type: z.literal('density'), ref, space: id }),
    z.object({
      type: z.literal('object.put'),
      ...write,
      state: state.optional(),
      ttlMs: field<number | null>(checkTtl).optional(),
      readOnly: flag,
    }),
    z.object({ type: z.literal('object.delete'), ...write }),
    z.object({
      type: z.literal('arbiter.request'),
      ref,
      with: field(checkParties),
      policy: field(checkPolicy).optional(),
      ttlMs: field(checkLifetime).optional(),
      key: id,
    }),
    z.object({ type: z.literal('arbiter.release'), ref, duty: field(checkId) }),
    z.object({ type: z.literal('arbiter.decline'), ref, duty: field(checkId) }),
    z.object({ type: z.literal('arbiter.send'), ref, duty: field(checkId), data: field(checkData), to: id }),
  ] as const;
  return z.discriminatedUnion('type', messages, { error: 'must be that of a message, such as join, move or send' });
}
