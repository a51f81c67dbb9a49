import { acceptedLinks, FleetSecurity, serveRole } from '@kiwano/rpc';
import { newNodeId, type Role } from '@kiwano/runtime';
import type { FleetContext } from '../feature.ts';
import { ARBITER_LINK } from './methods.ts';
import { Replica } from './replica/replica.ts';
import type { DutyLedger } from './store/duty-ledger.ts';

/** Wires a replica to gRPC. There is nothing to drain: the proxies ask another replica for whatever is unanswered. */
export async function startArbiter(context: FleetContext, ledger: DutyLedger): Promise<Role> {
  const id = newNodeId();
  const replica = new Replica({
    ...context,
    ledger,
    random: Math.random,
    send: (proxy, message) => links.send(proxy, message),
  });
  const links = acceptedLinks(id, ARBITER_LINK, replica);
  const server = await serveRole(new FleetSecurity(context), { links: [links] }).catch(async (error: unknown) => {
    await replica.stop();
    links.stop();
    throw error;
  });
  const self = { id, address: server.address };
  replica.announce(self);
  context.log.info(self, 'arbiter listening');

  return {
    ready: () => replica.announced,
    async stop(): Promise<void> {
      await replica.stop();
      links.stop();
      server.close();
    },
  };
}
