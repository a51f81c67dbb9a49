import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { networkInterfaces } from 'node:os';
import { fileURLToPath } from 'node:url';
import { lacks } from '@kiwano/runtime/testing';
import { onTestFinished } from 'vitest';

const BIN = fileURLToPath(new URL('../../../dist/kiwano.js', import.meta.url));

/** Short, since the name of a network device has 15 characters. */
const NAME = `kiwano${process.pid}`;

/** Only CI gets root unasked. */
const AS_ROOT = process.getuid?.() !== 0 && process.env.CI === 'true' ? ['sudo', '-n'] : [];

function run(command: string, input?: string) {
  const [program, ...args] = [...AS_ROOT, ...command.split(' ')];
  return execFileSync(program, args, { input, encoding: 'utf8', stdio: 'pipe' });
}

function canMakeNamespaces() {
  try {
    run(`ip netns add ${NAME}`);
    try {
      run(`ip netns exec ${NAME} nft list ruleset`);
    } finally {
      run(`ip netns delete ${NAME}`);
    }
    return true;
  } catch {
    return false;
  }
}

export function lacksNamespaces() {
  return lacks('root (or sudo with CI=true), ip from iproute2 and nft from nftables', canMakeNamespaces());
}

/** From the range that RFC 2544 sets aside for test networks. */
function unusedSubnet() {
  const inUse = Object.values(networkInterfaces()).flatMap((found) => found.map(({ address }) => address));
  return Array.from({ length: 256 }, (_, i) => `198.18.${(process.pid + i) % 256}.`).find(
    (prefix) => !inUse.some((address) => address.startsWith(prefix)),
  );
}

function addNamespace(name: string) {
  run(`ip netns add ${name}`);
  onTestFinished(() => {
    // Whatever runs in it was started by this test, and under sudo only root may end it.
    const pids = run(`ip netns pids ${name}`).match(/\d+/g) ?? [];
    const [program, ...args] = [...AS_ROOT, 'sh', '-c', `kill -KILL ${pids.join(' ')}`];
    if (pids.length > 0) spawnSync(program, args);
    run(`ip netns delete ${name}`);
  });
  return name;
}

function host(name: string, address: string) {
  const nft = (rules: string) => run(`ip netns exec ${name} nft -f -`, rules);
  return {
    address,
    /** For `ProcessFleet.add`. */
    launch(args: string[], variables: Record<string, string>) {
      const env = Object.entries(variables).map(([key, value]) => `${key}=${value}`);
      const command = ['ip', 'netns', 'exec', name, 'env', '-i', ...env, process.execPath, BIN, ...args];
      const [program, ...rest] = [...AS_ROOT, ...command];
      return { child: spawn(program, rest) };
    },
    /** Drops, in silence, the incoming packets that match any of these nftables expressions. */
    drop(...matches: string[]) {
      const rules = matches.map((match) => `${match} drop;`).join(' ');
      nft(`table inet cut { chain incoming { type filter hook input priority 0; ${rules} }; }`);
    },
    heal: () => nft('delete table inet cut'),
  };
}

/**
 * Hosts in namespaces of their own on one bridge, all removed when the test ends. The test's own namespace gets
 * one device, at `ownAddress`, and no rules.
 */
export function createNetwork(hostCount: number) {
  const subnet = unusedSubnet();
  const bridge = addNamespace(`${NAME}-bridge`);
  run(`ip -n ${bridge} link add bridge0 up type bridge`);
  const plugIn = (ip: string, number: number) => {
    run(`${ip} link add ${NAME} type veth peer name port${number} netns ${bridge}`);
    run(`ip -n ${bridge} link set port${number} master bridge0 up`);
    run(`${ip} address add ${subnet}${number}/24 dev ${NAME}`);
    run(`${ip} link set ${NAME} up`);
    return `${subnet}${number}`;
  };
  const ownAddress = plugIn('ip', 1);
  onTestFinished(() => void run(`ip link delete ${NAME}`));
  const hosts = Array.from({ length: hostCount }, (_, index) => {
    const name = addNamespace(`${NAME}-${index}`);
    return host(name, plugIn(`ip -n ${name}`, index + 2));
  });
  return { ownAddress, hosts };
}
