import { isIP } from 'node:net';
import type { Setting } from './setting.ts';
import { integer, positive, text } from './value-kinds.ts';

const roles = ['dev', 'proxy'] as const;

/** Room in a frame for a message's other fields. */
const ENVELOPE_BYTES = 1024;

/** The most that a world can allow. */
export const MAX_NESTING = 256;

function isNetwork(given: string): boolean {
  const [, address = '', bits = '0'] = /^([\da-f:.]+)(?:\/(\d+))?$/i.exec(given.trim()) ?? [];
  return isIP(address) !== 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
}

/** How much one client may ask of a proxy. */
export const LIMIT_SETTINGS = {
  maxFrameBytes: {
    kind: integer(2048, 4_194_304),
    default: 65_536,
    roles,
    help: 'A larger WebSocket message from a client closes its connection with 1009',
    conflict: ({ maxFrameBytes, maxStateBytes, maxDataBytes }) =>
      Number(maxFrameBytes) < Math.max(Number(maxStateBytes), Number(maxDataBytes)) + ENVELOPE_BYTES
        ? `--max-frame-bytes must be at least ${ENVELOPE_BYTES} above --max-state-bytes and --max-data-bytes`
        : undefined,
  },
  maxStateBytes: {
    kind: integer(4, 65_536),
    default: 1024,
    roles: [...roles, 'allocator'],
    help: "The size of an avatar's or an object's state, as JSON",
  },
  maxDataBytes: { kind: integer(4, 1_048_576), default: 8192, roles, help: 'The size of the data of a send, as JSON' },
  maxNesting: {
    kind: integer(1, MAX_NESTING),
    default: 32,
    roles: [...roles, 'allocator'],
    help: 'Levels of arrays and objects in state or data',
  },
  messagesPerSecond: {
    kind: integer(1, 100_000),
    default: 60,
    roles,
    help: 'Messages from one connection, past which it gets rate_limited. Moves merge instead',
  },
  messageBurst: {
    kind: integer(1, 1_000_000),
    default: 120,
    roles,
    help: 'Messages that a connection may send at once, after a quiet spell',
  },
  sendBytesPerSecond: {
    kind: integer(1, 1_073_741_824),
    default: 16_384,
    roles,
    help: 'Bytes of data and state that one connection may send to others, past which it gets rate_limited',
  },
  fanOutBytesPerSecond: {
    kind: integer(1, 1_099_511_627_776),
    roles,
    help: 'Bytes that one player may make its proxy send to all receivers together, past which it gets rate_limited. Unset, it is 256 times --send-bytes-per-second, and at least 4 MiB',
  },
  maxSpeed: {
    kind: positive(1e9),
    roles,
    help: 'Units a second. A faster move gets the error too_fast',
  },
  joinTimeoutMs: {
    kind: integer(100, 3_600_000),
    default: 10_000,
    roles,
    help: 'How long a connection may be without an avatar before it is closed with 4002',
  },
  pingIntervalMs: {
    kind: integer(100, 3_600_000),
    default: 15_000,
    roles,
    help: 'A client that is silent from one ping to the next is cut off. Keep it under the idle timeout of an ingress',
  },
  maxQueuedBytes: {
    kind: integer(1024, 1_073_741_824),
    default: 1_048_576,
    roles,
    help: 'With more than this unread, a client gets nothing until it has caught up, and then a reset',
  },
  maxStallMs: {
    kind: integer(100, 3_600_000),
    default: 10_000,
    roles,
    help: 'A client that has not caught up after this long is closed with 4008',
  },
  gatewayMessagesPerSecond: {
    kind: integer(100, 10_000_000),
    default: 20_000,
    roles,
    help: 'A gateway or a roaming server that sends more is read more slowly. A frame counts once more for each 256 bytes',
  },
  maxGatewayQueuedBytes: {
    kind: integer(1024, 1_073_741_824),
    default: 33_554_432,
    roles,
    help: 'With more than this of messages and replies unread, a gateway is closed with 4008',
  },
  maxConnections: {
    kind: integer(1, 10_000_000),
    default: 20_000,
    roles,
    help: 'WebSockets on one proxy. A full proxy answers 503, and the allocator passes it over',
  },
  joinsPerSecond: {
    kind: integer(1, 1_000_000),
    default: 300,
    roles,
    help: 'New players that one proxy admits per second. Others wait, or are told when to return. Resumes do not count',
  },
  maxConnectionsPerAddress: {
    kind: integer(1, 10_000_000),
    roles,
    help: 'WebSockets on one proxy from one IPv4 address or IPv6 /64. More get 429',
  },
  trustedIngress: {
    kind: text('networks', 'addresses or networks with commas between, such as 10.0.0.0/8,::1', (given) =>
      given.split(',').every(isNetwork),
    ),
    roles,
    help: "Whose X-Forwarded-For header is believed when it names a client's address",
  },
} as const satisfies Record<string, Setting>;
