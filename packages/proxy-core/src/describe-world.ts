import type { WorldSettings } from '@kiwano/protocol';
import type { Settings } from '@kiwano/runtime/pure';

/** What a `welcome` tells of the world. It names each setting, so that no secret can slip in. */
export function describeWorld(settings: Settings, k: number): Partial<WorldSettings> {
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
  };
}
