import { HttpError } from './http-error.ts';

/** Each may ask every shard, so this also bounds what one allocator can load on a shard. */
const MAX_PENDING = 256;

export function pendingLimit(): <Result>(work: () => Promise<Result>) => Promise<Result> {
  let pending = 0;
  return <Result>(work: () => Promise<Result>): Promise<Result> => {
    if (pending === MAX_PENDING) throw new HttpError('unavailable', `${MAX_PENDING} requests are under way already`);
    pending++;
    return work().finally(() => pending--);
  };
}
