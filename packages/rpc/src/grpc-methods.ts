import type { MethodDefinition } from '@grpc/grpc-js';
import { Chunk, Empty } from './generated/kiwano/v2/services.pb.ts';
import { type Call, type Codec, encode, RPC_PACKAGE } from './methods.ts';

function definition<Request, Reply>(
  name: string,
  request: Codec<Request>,
  reply: Codec<Reply>,
  streams: boolean,
): MethodDefinition<Request, Reply> {
  const serializer =
    <Message>(codec: Codec<Message>) =>
    (message: Message): Buffer => {
      const { buffer, byteOffset, length } = encode(codec, message);
      return Buffer.from(buffer, byteOffset, length);
    };
  return {
    path: `/${RPC_PACKAGE}.Member/${name}`,
    requestStream: streams,
    responseStream: streams,
    requestSerialize: serializer(request),
    requestDeserialize: (bytes) => request.decode(bytes),
    responseSerialize: serializer(reply),
    responseDeserialize: (bytes) => reply.decode(bytes),
  };
}

export function callMethod<Request, Reply>({
  name,
  request,
  reply,
}: Call<Request, Reply>): MethodDefinition<Request, Reply> {
  return definition(name, request, reply, false);
}

export function linkMethod({ name }: { name: string }): MethodDefinition<Chunk, Chunk> {
  return definition(name, Chunk, Chunk, true);
}

/** An empty call that every server answers, to learn whether the two ends trust each other. */
export const GREETING: Call<Empty, Empty> = { name: 'Greet', request: Empty, reply: Empty, timeoutMs: 1000 };

/** What the roles of the first release dial. */
export const FIRST_VERSION_LINKS: MethodDefinition<Chunk, Chunk>[] = [
  'ShardService/PeerLink',
  'ShardService/ProxyLink',
  'ArbiterService/ArbiterLink',
  'SimulatorService/WorkerLink',
].map((name) => ({ ...linkMethod({ name }), path: `/kiwano.v1.${name}` }));

export const OTHER_VERSION =
  'the two ends run versions of Kiwano that cannot work together: finish the upgrade of every role';
