import { BinaryWriter } from '@bufbuild/protobuf/wire';
import type { Log } from '@kiwano/runtime/pure';

/** How one generated message is written and read. */
export interface Codec<Message> {
  encode(message: Message, writer?: BinaryWriter): BinaryWriter;
  decode(bytes: Uint8Array): Message;
}

/** A writer that has held more than this, as for a split, is not kept. */
const KEPT_BYTES = 8 * 1024 * 1024;
let writer = new BinaryWriter();

/** Allocates only the result. Short-lived buffers count towards V8's next full collection, and a tick's are large. */
export function encode<Message>(codec: Codec<Message>, message: Message): Uint8Array {
  const bytes = codec.encode(message, writer).finish();
  if (bytes.length > KEPT_BYTES) writer = new BinaryWriter();
  return bytes;
}

/** Roles of different versions cannot work together. Each refuses the other's calls, and logs why. */
export const RPC_PACKAGE = 'kiwano.v2';

/** One request and its reply. */
export interface Call<Request, Reply> {
  name: string;
  request: Codec<Request>;
  reply: Codec<Reply>;
  timeoutMs: number;
}

/** A lasting stream of messages both ways, between a member that dials and one that accepts. */
export interface LinkKind<FromDialer, ToDialer> {
  name: string;
  fromDialer: Codec<FromDialer>;
  toDialer: Codec<ToDialer>;
}

export interface CallHandler {
  call: Call<unknown, unknown>;
  answer(request: unknown): unknown;
}

export function handling<Request, Reply>(
  call: Call<Request, Reply>,
  answer: (request: Request) => Reply | Promise<Reply>,
): CallHandler {
  return { call, answer } as CallHandler;
}

/** For each member, these come in the order up, packets, down. */
export interface LinkEvents<In> {
  up(id: string): void;
  packet(id: string, packet: In): void;
  down(id: string, reason: string): void;
  /** A dial has failed, the first in a row. */
  unreachable?(id: string, address: string, reason: string): void;
}

/** At most one link to each other member. */
export interface LinkSet<Out> {
  /** Those to dial, and to dial again whenever a link breaks. */
  dial(targets: { id: string; address: string }[]): void;
  /** Does nothing if the link is down, which the other end learns in its own way. */
  send(id: string, packet: Out): void;
  stop(): void;
}

/** Single requests to other members. */
export interface CallSender {
  /** Rejects if there is no answer in time. */
  call<Request, Reply>(address: string, call: Call<Request, Reply>, request: Request): Promise<Reply>;
  /** Closes the connections to all other addresses. */
  keepOnly(addresses: string[]): void;
}

/** How logic reaches other members: over gRPC in a fleet, and over a virtual network in the fault simulator. */
export interface Network {
  links<Out, In>(kind: LinkKind<Out, In>, events: LinkEvents<In>): LinkSet<Out>;
  caller(): CallSender;
}

/** Adds a line to the log for each link that is lost or cannot be opened. `field` names the other end's id there. */
export function logged<In>(events: LinkEvents<In>, log: Log, member: string, field: string): LinkEvents<In> {
  return {
    ...events,
    down: (id, reason) => {
      log.info({ [field]: id, reason }, `link to ${member} is down`);
      events.down(id, reason);
    },
    unreachable: (id, address, reason) => {
      log.info({ [field]: id, address, reason }, `cannot reach ${member}`);
      events.unreachable?.(id, address, reason);
    },
  };
}
