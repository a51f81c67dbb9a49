import type { LocalFleet } from './local-fleet.ts';
import { statusOf, until } from './programs.ts';

/** Starts HAProxy, with the rendered routes leading to the pods that are ready now. */
export async function startEdge(fleet: LocalFleet, port: number) {
  const { workshop, manifests } = fleet;
  const routes = manifests.routes();
  const backendOf = ({ name, port, service }) => {
    const { targetPort } = service.spec.ports.find((offered) => offered.port === port);
    return [
      `backend ${name}`,
      ...fleet.endpoints(service).map((pod) => ` server ${pod.ip} ${pod.address(targetPort)}`),
    ];
  };
  const config = [
    'global\n maxconn 400',
    'defaults\n mode http\n timeout connect 10s\n timeout client 1m\n timeout server 1m',
    `frontend edge\n bind 127.0.0.1:${port}\n monitor-uri /edge`,
    ...routes.map(
      ({ host, path, name }) => ` use_backend ${name} if { hdr(host),field(1,:) -m str ${host} } { path_beg ${path} }`,
    ),
    ...routes.flatMap(backendOf),
  ];
  const haproxy = workshop.start(['haproxy', '-db', '-f', workshop.write('haproxy.cfg', `${config.join('\n')}\n`)]);
  await until(() => statusOf(`http://127.0.0.1:${port}/edge`, haproxy), 200);
}
