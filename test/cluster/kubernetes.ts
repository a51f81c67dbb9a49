import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

/** The cluster's API, through one `kubectl proxy`. A kubectl for each request would take the pods' processor time. */
export class Kubernetes {
  readonly #socketPath: string;
  readonly #proxy: ChildProcess;

  /** Only the user may be able to enter `folder`, since the socket in it has the user's rights. */
  constructor(folder: string) {
    this.#socketPath = join(folder, 'api');
    const args = ['proxy', '--unix-socket', this.#socketPath];
    this.#proxy = spawn('kubectl', args, { stdio: ['ignore', 'pipe', 'ignore'] });
  }

  async start() {
    await Promise.race([once(this.#proxy.stdout, 'data'), once(this.#proxy, 'exit')]);
    if (this.#proxy.exitCode !== null) throw new Error('kubectl proxy failed: does KUBECONFIG name a cluster?');
    await this.call('GET', '/version');
  }

  /** Rejects with an error that has the `status`. */
  async call(method: string, path: string, body?: object) {
    return JSON.parse(await text(await this.#open(method, path, body)));
  }

  /** Calls `onLine` until the answer ends. */
  async follow(path: string, onLine: (line: string) => void) {
    for await (const line of createInterface(await this.#open('GET', path))) onLine(line);
  }

  stop() {
    this.#proxy.kill();
  }

  async #open(method: string, path: string, body?: object): Promise<IncomingMessage> {
    const headers = { 'content-type': 'application/json' };
    const sent = request({ socketPath: this.#socketPath, method, path, headers });
    const [response] = await once(sent.on('error', () => {}).end(JSON.stringify(body)), 'response');
    const status = response.statusCode;
    if (status < 300) return response;
    throw Object.assign(new Error(`${method} ${path} got ${status}: ${await text(response)}`), { status });
  }
}
