import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** Some load balancers add the client's port. */
function parseAddress(text: string): Address | undefined {
  const bare = text.trim().replace(/^\[(.*)\](:\d+)?$|^([\d.]+):\d+$/, '$1$3');
  return ipaddr.isValid(bare) ? ipaddr.process(bare) : undefined;
}

function parseNetwork(text: string): [Address, number] {
  const [host, bits] = text.trim().split('/');
  const address = ipaddr.parse(host);
  return [address, Number(bits ?? (address.kind() === 'ipv4' ? 32 : 128))];
}

/** Counts connections by the address of the client. */
export class AddressLimit {
  readonly #limit: number;
  readonly #trusted: [Address, number][];
  readonly #counts = new Map<string, number>();

  constructor(limit: number, trustedIngress: string | undefined) {
    this.#limit = limit;
    this.#trusted = trustedIngress?.split(',').map(parseNetwork) ?? [];
  }

  /** Returns what gives the place back, or nothing if the address has used up its places. */
  take(remoteAddress: string, forwardedFor: string): (() => void) | undefined {
    const client = this.#clientOf(remoteAddress, forwardedFor.split(','));
    const count = this.#counts.get(client) ?? 0;
    if (count >= this.#limit) return undefined;
    this.#counts.set(client, count + 1);
    return () => {
      const left = (this.#counts.get(client) as number) - 1;
      if (left === 0) this.#counts.delete(client);
      else this.#counts.set(client, left);
    };
  }

  /** Each ingress appends the address that it saw. Whatever stands before those, the client wrote itself. */
  #clientOf(remoteAddress: string, hops: string[]): string {
    let address = parseAddress(remoteAddress);
    while (address && this.#isTrusted(address)) {
      const earlier = parseAddress(hops.pop() ?? '');
      if (!earlier) break;
      address = earlier;
    }
    // One household has a whole /64.
    return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(':') : String(address);
  }

  #isTrusted(address: Address): boolean {
    return this.#trusted.some(([network, bits]) => network.kind() === address.kind() && address.match(network, bits));
  }
}
