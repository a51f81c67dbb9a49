import { joinHostPort } from '@kiwano/runtime';
import { bindError } from '@kiwano/runtime/pure';
import { Caller } from './channel.ts';
import type { FleetSecurity } from './fleet-security.ts';
import { Links } from './links.ts';
import type { LinkEvents, LinkKind, Network } from './methods.ts';
import { type RpcServer, type Served, serve } from './server.ts';

export function grpcNetwork(self: string, security: FleetSecurity): Network {
  return {
    links: ({ name, fromDialer, toDialer }, events) =>
      new Links({ ...events, self, security, name, incoming: toDialer, outgoing: fromDialer }),
    caller: () => new Caller(security),
  };
}

/** The end of a kind of link that only accepts. Pass it to `serve`. */
export function acceptedLinks<In, Out>(
  self: string,
  { name, fromDialer, toDialer }: LinkKind<In, Out>,
  events: LinkEvents<In>,
): Links<In, Out> {
  return new Links({ ...events, self, name, incoming: fromDialer, outgoing: toDialer });
}

/** Binds a role's `--host` and `--port`. Throws `StartupError`. */
export async function serveRole(security: FleetSecurity, served: Served): Promise<RpcServer & { address: string }> {
  const { host, port } = security.settings;
  const server = await serve(joinHostPort(host, port), served, security).catch((cause: unknown) => {
    throw bindError(cause, host, port);
  });
  return { ...server, address: security.addressAt(server.port) };
}
