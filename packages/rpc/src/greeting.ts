import type { MethodDefinition } from '@grpc/grpc-js';

const nothing = (): Buffer => Buffer.alloc(0);

/** An empty call that every server answers, to learn whether the two ends trust each other. */
export const GREETING: MethodDefinition<object, object> = {
  path: '/kiwano.v1.Member/Greet',
  requestStream: false,
  responseStream: false,
  requestSerialize: nothing,
  requestDeserialize: nothing,
  responseSerialize: nothing,
  responseDeserialize: nothing,
};
