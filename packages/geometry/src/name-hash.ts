import { hashText } from './tie-break.ts';

/** Unsigned, in 32 bits. Proxies and shards each hold a run of the small spaces in this order, so that few need a link. */
export const hashOfName = (name: string): number => hashText(name, 0);
