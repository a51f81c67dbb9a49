import type { Limits, WorldSettings } from '@kiwano/protocol';
import type { Lookout, Relay } from '@kiwano/relay';
import type { Settings } from '@kiwano/runtime';
import type { Spyglass } from '@kiwano/spyglass';
import type { ArbiterDesk } from './arbiters/desk.ts';
import type { FanOutLimits } from './fan-out-limits.ts';
import type { JoinThrottle } from './join-throttle.ts';
import type { ProxyMetrics } from './metrics.ts';
import type { ObjectDesk } from './objects.ts';
import type { Roster } from './roster.ts';
import type { Tokens } from './tokens.ts';

/** What all connections of a proxy share. */
export interface Venue {
  settings: Settings;
  limits: Limits;
  relay: Relay;
  lookout: Lookout;
  objects: ObjectDesk;
  arbiters: ArbiterDesk;
  spyglass: Spyglass;
  roster: Roster;
  fanOutLimits: FanOutLimits;
  tokens: Tokens;
  joinThrottle: JoinThrottle;
  metrics: ProxyMetrics;
  world(): WorldSettings;
}

/** What a `welcome` tells of the world. It names each setting, so that no secret can slip in. */
export function describeWorld(settings: Settings, k: number): WorldSettings {
  return {
    geometry: settings.geometry,
    k,
    tickHz: settings.tickHz,
    lingerMs: settings.lingerMs,
    range: settings.range,
    positionGrid: settings.positionGrid,
    hopHz: settings.hopHz,
    resumeGraceMs: settings.resumeGraceMs,
    pingIntervalMs: settings.pingIntervalMs,
    maxFrameBytes: settings.maxFrameBytes,
    maxStateBytes: settings.maxStateBytes,
    maxDataBytes: settings.maxDataBytes,
    maxNesting: settings.maxNesting,
    messagesPerSecond: settings.messagesPerSecond,
    messageBurst: settings.messageBurst,
    sendBytesPerSecond: settings.sendBytesPerSecond,
    maxSpeed: settings.maxSpeed,
    objectRange: settings.objectRange,
    maxObjectsInView: settings.maxObjectsInView,
    maxObjectsPerAvatar: settings.maxObjectsPerAvatar,
  };
}
