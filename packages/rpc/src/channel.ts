import { type ChannelOptions, Client, credentials, type MethodDefinition } from '@grpc/grpc-js';

export const CHANNEL_OPTIONS: ChannelOptions = {
  // Members dial each other's own addresses, never through a web proxy from the environment.
  'grpc.enable_http_proxy': 0,
  // A shared connection would carry a dead peer's backoff over to its successor at the same address.
  'grpc.use_local_subchannel_pool': 1,
  'grpc.max_reconnect_backoff_ms': 1000,
  'grpc.enable_channelz': 0,
  'grpc.enable_retries': 0,
};

export function openChannel(address: string): Client {
  return new Client(address, credentials.createInsecure(), CHANNEL_OPTIONS);
}

/** Single requests to other members, over channels that stay open. */
export class Caller {
  readonly #channels = new Map<string, Client>();

  /** Rejects if there is no answer within `timeoutMs`. */
  call<Request, Reply>(
    address: string,
    method: MethodDefinition<Request, Reply>,
    request: Request,
    timeoutMs: number,
  ): Promise<Reply> {
    const channel = this.#channels.get(address) ?? openChannel(address);
    this.#channels.set(address, channel);
    return new Promise((resolve, reject) => {
      const { path, requestSerialize, responseDeserialize } = method;
      const options = { deadline: Date.now() + timeoutMs };
      channel.makeUnaryRequest(path, requestSerialize, responseDeserialize, request, options, (error, reply) =>
        error ? reject(error) : resolve(reply as Reply),
      );
    });
  }

  /** Closes the channels to all other addresses. */
  keepOnly(addresses: string[]): void {
    for (const [address, channel] of this.#channels) {
      if (addresses.includes(address)) continue;
      channel.close();
      this.#channels.delete(address);
    }
  }
}
