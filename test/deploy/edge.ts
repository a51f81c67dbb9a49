import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import type { LocalFleet } from './local-fleet.ts';

/** An ingress controller hears of a change about this late. */
const SYNC_MS = 400;

/**
 * HAProxy, configured from the rendered routes. It follows each Service's endpoints like the harshest of ingress
 * controllers: a pod that leaves them loses its connections at once.
 */
export class Edge {
  /** Connections that were lost so, by Service. */
  readonly cut: Record<string, number> = {};
  readonly #fleet: LocalFleet;
  readonly #routes;
  readonly #socket: string;
  /** By the name of their server in HAProxy. */
  readonly #listed = new Map();
  #following: Promise<void> | undefined;
  #stopped = false;

  constructor(fleet: LocalFleet) {
    this.#fleet = fleet;
    this.#routes = fleet.manifests.routes();
    this.#socket = join(fleet.workshop.folder, 'haproxy.sock');
  }

  async start(port: number) {
    const { workshop, manifests } = this.#fleet;
    const tunnelTimeout = manifests.all('Ingress')[0]?.metadata.annotations['haproxy.org/timeout-tunnel'] ?? '1h';
    const config = [
      `global\n maxconn 400\n stats socket ${this.#socket} level admin`,
      'defaults\n mode http\n retries 0\n option http-server-close',
      ` timeout connect 10s\n timeout client 1m\n timeout server 1m\n timeout tunnel ${tunnelTimeout}`,
      `frontend edge\n bind 127.0.0.1:${port}`,
      ...this.#routes.map(
        ({ host, path, name }) =>
          ` use_backend ${name} if { hdr(host),field(1,:) -m str ${host} } { path_beg ${path} }`,
      ),
      ...this.#routes.map(({ name }) => `backend ${name}\n balance roundrobin`),
    ];
    const haproxy = workshop.start(['haproxy', '-db', '-f', workshop.write('haproxy.cfg', `${config.join('\n')}\n`)]);
    await expect.poll(() => this.#ask('show info').catch(() => haproxy.output)).toContain('Uptime');
    await this.#sync();
    this.#following = this.#follow();
  }

  async stop() {
    this.#stopped = true;
    await this.#following;
  }

  /** A column of HAProxy's statistics. */
  async statistic(service: string, server: string, column: string) {
    const [head, ...rows] = (await this.#ask('show stat')).split('\n').map((line) => line.split(','));
    return Number(rows.find((row) => row[0] === service && row[1] === server)[head.indexOf(column)]);
  }

  async #follow() {
    while (!this.#stopped) {
      await this.#sync();
      await sleep(SYNC_MS);
    }
  }

  async #sync() {
    for (const { name, port, service } of this.#routes) {
      const { targetPort } = service.spec.ports.find((offered) => offered.port === port);
      const pods = this.#fleet.endpoints(service);
      for (const pod of pods) {
        const server = `${name}/${pod.ip}`;
        if (this.#listed.has(server)) continue;
        this.#listed.set(server, pod);
        await this.#ask(`add server ${server} ${pod.address(targetPort)}; enable server ${server}`);
      }
      for (const [server, pod] of this.#listed) {
        if (!server.startsWith(`${name}/`) || pods.includes(pod)) continue;
        this.#listed.delete(server);
        await this.#ask(`disable server ${server}`);
        if (!pod.gone) this.cut[name] = (this.cut[name] ?? 0) + (await this.statistic(name, pod.ip, 'scur'));
        await this.#ask(`shutdown sessions server ${server}`);
      }
    }
  }

  #ask(command: string) {
    const socket = connect(this.#socket);
    socket.write(`${command}\n`);
    return text(socket);
  }
}
