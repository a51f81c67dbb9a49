import type { WorldSettings } from '@kiwano/protocol';
import type { SpaceRecord } from '@kiwano/rpc/messages';
import type { Settings } from '@kiwano/runtime/pure';

/** What a `welcome` tells of the world. It names each setting, so that no secret can slip in. */
export function describeWorld(settings: Settings, k: number): Partial<WorldSettings> {
  return {
    geometry: settings.geometry,
    k,
    tickHz: settings.tickHz,
    lingerMs: settings.lingerMs,
    range: settings.range,
    near: settings.nearCount === undefined ? undefined : { count: settings.nearCount, radius: settings.nearRadius },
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
  };
}

/** The same as it holds in one space. */
export function describeSpace(world: WorldSettings, space: SpaceRecord | undefined): WorldSettings {
  const { k = world.k, range = world.range, nearCount, nearRadius } = space ?? {};
  const near =
    nearCount === undefined ? world.near : nearCount === 0 ? undefined : { count: nearCount, radius: nearRadius };
  return { ...world, k, range, near };
}
