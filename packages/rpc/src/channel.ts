import { type ChannelOptions, Client, credentials, status } from '@grpc/grpc-js';
import type { FleetSecurity } from './fleet-security.ts';
import { callMethod, GREETING } from './grpc-methods.ts';
import { guardCalls } from './guards.ts';
import type { Call, CallSender } from './methods.ts';

/** With HTTP/2's default of 64 KiB, a tick's batch would wait for many round trips between two busy event loops. */
export const WINDOW_BYTES = 8 * 1024 * 1024;

export const CHANNEL_OPTIONS: ChannelOptions = {
  // Members dial each other's own addresses, never through a web proxy from the environment.
  'grpc.enable_http_proxy': 0,
  // A shared connection would carry a dead peer's backoff over to its successor at the same address.
  'grpc.use_local_subchannel_pool': 1,
  'grpc.max_reconnect_backoff_ms': 1000,
  'grpc-node.flow_control_window': WINDOW_BYTES,
  'grpc.enable_channelz': 0,
  'grpc.enable_retries': 0,
};

export function openChannel(address: string, security?: FleetSecurity): Client {
  const options = { ...CHANNEL_OPTIONS, interceptors: security ? [guardCalls(security, address)] : [] };
  if (!security?.tls) return new Client(address, credentials.createInsecure(), options);
  return new Client(address, credentials.createFromSecureContext(security.tls.current().context), {
    ...options,
    'grpc.ssl_target_name_override': security.settings.fleetTlsName,
  });
}

/** Single requests to other members, over channels that stay open. */
export class Caller implements CallSender {
  readonly #channels = new Map<string, Client>();
  readonly #security: FleetSecurity | undefined;
  /** By member id: whether it has answered a greeting, known once the first one ends. */
  #greeted = new Map<string, Promise<boolean>>();

  constructor(security?: FleetSecurity) {
    this.#security = security;
  }

  call<Request, Reply>(address: string, call: Call<Request, Reply>, request: Request): Promise<Reply> {
    const channel = this.#channels.get(address) ?? openChannel(address, this.#security);
    this.#channels.set(address, channel);
    return new Promise((resolve, reject) => {
      const { path, requestSerialize, responseDeserialize } = callMethod(call);
      const options = { deadline: Date.now() + call.timeoutMs };
      channel.makeUnaryRequest(path, requestSerialize, responseDeserialize, request, options, (error, reply) => {
        if (!error) return resolve(reply as Reply);
        // A channel keeps the certificate that it was opened with, which may since have been renewed.
        const broken = error.code === status.UNAVAILABLE || error.code === status.UNAUTHENTICATED;
        if (broken && this.#security?.tls && this.#channels.get(address) === channel) this.#close(address);
        reject(error);
      });
    });
  }

  /** Those of `members` that have shown that they belong to the fleet. The others are asked again each time. */
  async withoutStrangers<Member extends { id: string; address: string }>(members: Member[]): Promise<Member[]> {
    if (!this.#security?.demanding) return members;
    const greet = (address: string): Promise<boolean> => this.call(address, GREETING, {}).then(Boolean, () => false);
    const before = this.#greeted;
    const answers = members.map(({ id, address }) => before.get(id) ?? greet(address));
    this.#greeted = new Map(members.map(({ id }, at) => [id, answers[at]]));
    const trusted = await Promise.all(answers);
    for (const { id, address } of members.filter((_, at) => !trusted[at])) {
      // Not awaited, so that a stranger that never answers delays nothing after the first time.
      void greet(address).then((answered) => answered && this.#greeted.set(id, Promise.resolve(true)));
    }
    return members.filter((_, at) => trusted[at]);
  }

  keepOnly(addresses: string[]): void {
    for (const address of this.#channels.keys()) if (!addresses.includes(address)) this.#close(address);
  }

  #close(address: string): void {
    this.#channels.get(address)?.close();
    this.#channels.delete(address);
  }
}
