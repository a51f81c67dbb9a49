import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import type { LocalFleet } from './local-fleet.ts';
import { ROOT, statusOf, until } from './programs.ts';

const WILDCARDS = ['0.0.0.0', '::'];
const ENTRYPOINT = JSON.parse(/^ENTRYPOINT (.*)$/m.exec(readFileSync(join(ROOT, 'deploy/Dockerfile'), 'utf8'))[1]);

/** The image's programs, here. */
const PROGRAMS = { kiwano: [process.execPath, 'dist/kiwano.js'], node: [process.execPath] };

const decode = (base64?: string) => base64 && Buffer.from(base64, 'base64').toString();

/**
 * Does a kubelet's work with a local process. The command and environment are the container's own, but for what a
 * pod has to itself: its address is one on loopback, and Services and mounts are found where this test keeps them.
 */
export class LocalPod {
  readonly name: string;
  readonly labels: Record<string, string>;
  readonly ip: string;
  ready = false;
  terminating = false;
  gone = false;
  process;
  readonly #fleet: LocalFleet;
  readonly #spec;
  readonly #container;

  constructor(fleet: LocalFleet, name: string, ip: string, { metadata, spec }) {
    this.#fleet = fleet;
    this.name = name;
    this.ip = ip;
    this.labels = metadata.labels;
    this.#spec = spec;
    [this.#container] = spec.containers;
  }

  /** Resolves when it is ready. */
  async start() {
    for (const container of this.#spec.initContainers ?? []) {
      const init = this.#run(container);
      if ((await init.exited) !== 0) throw new Error(`${container.name} failed: ${init.output}`);
    }
    this.process = this.#run(this.#container);
    const { startupProbe, readinessProbe, livenessProbe } = this.#container;
    for (const probe of [startupProbe, readinessProbe, livenessProbe]) {
      if (!probe?.httpGet) continue;
      const url = `http://${this.address(probe.httpGet.port)}${probe.httpGet.path}`;
      await until(() => statusOf(url, this.process), 200);
    }
    this.ready = true;
    return this;
  }

  /** It must exit cleanly within its grace period. */
  async terminate() {
    const { child, exited } = this.process;
    this.terminating = true;
    const timer = setTimeout(() => child.kill('SIGKILL'), this.#spec.terminationGracePeriodSeconds * 1000);
    await sleep((this.#container.lifecycle?.preStop.sleep.seconds ?? 0) * 1000);
    child.kill('SIGTERM');
    const code = await exited;
    clearTimeout(timer);
    this.gone = true;
    expect(code, this.process.output).toBe(0);
  }

  /** As `host:port`. */
  address(portName: string) {
    return `${this.ip}:${this.#container.ports.find(({ name }) => name === portName).containerPort}`;
  }

  async metrics() {
    return (await fetch(`http://${this.address('admin')}/metrics`)).text();
  }

  /** The value of the first series that starts so. */
  async metric(start: string) {
    const line = (await this.metrics()).split('\n').find((text) => text.startsWith(start));
    return Number(line.split(' ').at(-1));
  }

  #run(container) {
    const { manifests, workshop } = this.#fleet;
    const variables = {};
    const expand = (text: string) => text.replace(/\$\((\w+)\)/g, (whole, name) => variables[name] ?? whole);
    for (const { configMapRef } of container.envFrom ?? []) {
      Object.assign(variables, manifests.named('ConfigMap', configMapRef.name).data);
    }
    for (const { name, value, valueFrom } of container.env ?? []) {
      variables[name] = valueFrom ? this.#lookUp(valueFrom) : expand(value);
    }
    const [program, ...args] = [...(container.command ?? ENTRYPOINT), ...(container.args ?? [])];
    const local = (text: string) =>
      this.#mounted(container, this.#fleet.resolve(WILDCARDS.includes(text) ? this.ip : text));
    const environment = Object.entries<string>(variables).map(([name, value]) => [name, value && local(value)]);
    // These pods have no IPv6 address for Redis to bind.
    const ipv4Args = args.filter((arg) => arg !== '-::');
    const command = [...(PROGRAMS[program] ?? [program]), ...ipv4Args.map(expand).map(local)];
    return workshop.start(command, Object.fromEntries(environment));
  }

  #lookUp({ fieldRef, configMapKeyRef, secretKeyRef }) {
    if (fieldRef?.fieldPath === 'status.podIP') return this.ip;
    if (fieldRef) return this.labels[/^metadata\.labels\['(.+)'\]$/.exec(fieldRef.fieldPath)[1]];
    const { name, key, optional } = configMapKeyRef ?? secretKeyRef;
    const value = this.#fleet.manifests.named(secretKeyRef ? 'Secret' : 'ConfigMap', name)?.data[key];
    if (value === undefined && !optional) throw new Error(`${name} has no key ${key}`);
    return secretKeyRef ? decode(value) : value;
  }

  #mounted({ volumeMounts = [] }, path: string) {
    if (volumeMounts.some(({ mountPath }) => mountPath === path))
      return dirname(this.#fleet.workshop.write('volume', ''));
    const mount = volumeMounts.find(({ mountPath }) => path.startsWith(`${mountPath}/`));
    if (!mount) return path;
    const { secret, configMap } = this.#spec.volumes.find(({ name }) => name === mount.name);
    const key = path.slice(mount.mountPath.length + 1);
    const { manifests } = this.#fleet;
    const text = secret
      ? decode(manifests.named('Secret', secret.secretName).data[key])
      : manifests.named('ConfigMap', configMap.name).data[key];
    return this.#fleet.workshop.write(`${this.ip}-${mount.name}-${key}`, text);
  }
}
