import type { ErrorCode } from './codes.ts';

/** Chosen by the client, and repeated by the reply. */
export type Ref = number | string;

export interface Pose {
  x: number;
  y: number;
  z?: number;
  heading?: number;
}

export interface Neighbor<State = unknown> extends Pose {
  id: string;
  state: State;
}

/** The settings of a world that a client needs. */
export interface WorldSettings {
  geometry: 'plane' | 'sphere';
  k: number;
  tickHz: number;
  lingerMs: number;
  range?: number;
  positionGrid?: number;
  hopHz?: number[];
  resumeGraceMs: number;
  pingIntervalMs: number;
  maxFrameBytes: number;
  maxStateBytes: number;
  maxDataBytes: number;
  maxNesting: number;
  messagesPerSecond: number;
  messageBurst: number;
  sendBytesPerSecond: number;
  maxSpeed?: number;
  /** Only for a gateway. */
  maxGatewayAvatars?: number;
}

export type ClientMessage = { ref?: Ref } & (
  | ({ type: 'join'; id?: string; state?: unknown; token?: string; resume?: string } & Pose)
  | ({ type: 'move' } & Pose)
  | { type: 'state'; state: unknown }
  | { type: 'send'; data: unknown; to?: string }
  | { type: 'neighbors' }
  | { type: 'leave' }
  | { type: 'ping' }
  | { type: 'gateway'; token?: string; resuming?: number }
);

/** `avatar` is the number that a gateway gave one of its avatars in the join. */
export interface GatewayMove extends Pose {
  avatar: number;
}

/** What a gateway may send after its welcome. */
export type GatewayMessage = { ref?: Ref } & (
  | (Exclude<ClientMessage, { type: 'ping' | 'gateway' | 'join' }> & { avatar: number })
  | (Extract<ClientMessage, { type: 'join' }> & { avatar: number; resumeOnly?: boolean })
  | { type: 'moves'; moves: GatewayMove[] }
  | { type: 'view'; avatar: number }
  | { type: 'viewers'; id: string }
  | { type: 'ping' }
);

export interface Update {
  type: 'update';
  time: number;
  reset?: true;
  leave?: string[];
  enter?: Neighbor[];
  move?: (Pose & { id: string })[];
  state?: { id: string; state: unknown }[];
  /** Only in a world with rates by hop. */
  hop?: { id: string; hop: number }[];
}

/** Why a request failed. */
export interface Refusal {
  code: ErrorCode;
  message: string;
  retryAfterMs?: number;
  /** With `too_fast`: where the avatar is. */
  x?: number;
  y?: number;
}

export type ServerMessage =
  | { type: 'welcome'; ref?: Ref; id: string; resume: string; resumed: boolean; world: WorldSettings }
  | Update
  | { type: 'neighbors'; ref?: Ref; neighbors: Neighbor[] }
  | { type: 'message'; from: string; data: unknown; to?: number[] }
  | ({ type: 'teleport'; avatar?: number } & Pose)
  | { type: 'announcement'; data: unknown }
  | { type: 'ack'; ref: Ref }
  | ({ type: 'error'; ref?: Ref; avatar?: number } & Refusal)
  | { type: 'joined'; ref?: Ref; avatar: number; id: string; resume: string; resumed: boolean }
  | { type: 'removed'; ref?: Ref; avatar: number; code: number; reason: string }
  | { type: 'view'; ref?: Ref; avatar: number; ids: string[] }
  | { type: 'viewers'; ref?: Ref; id: string; avatars: number[] };
