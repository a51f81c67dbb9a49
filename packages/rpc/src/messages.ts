export { type Attributes, filterBetween, type HostAttributes, packAttributes } from './attributes.ts';
export { featureEnvelope, ORDER, PEER_LINK, PROXY_LINK, ROUTE } from './core-methods.ts';
export { Address, AvatarRecord, ShardStatus, SpaceRecord, Traits } from './generated/kiwano/v2/avatar.pb.ts';
export { ProxyToShard, ShardToProxy, ShardToShard } from './generated/kiwano/v2/envelope.pb.ts';
export {
  HostedSpaces,
  PeerPacket,
  Publication,
  Transfer,
  TransferredAvatar,
  Want,
  ZoneOutline,
} from './generated/kiwano/v2/peer.pb.ts';
export { Drop, Fence, FrameBatch, InputBatch, Insert, LinkNote, Mail } from './generated/kiwano/v2/proxy.pb.ts';
export { FeatureMessage, HomedProxies, Relayed } from './generated/kiwano/v2/relay.pb.ts';
export {
  type Call,
  type CallHandler,
  type CallSender,
  type Codec,
  encode,
  handling,
  type LinkEvents,
  type LinkKind,
  type LinkSet,
  logged,
  type Network,
} from './methods.ts';
export {
  ageOfStamp,
  FrameKind,
  InputKind,
  JUMP_MARK,
  PackedReader,
  RECENT_JUMP_FIELD,
  RECENT_JUMP_MS,
  readPose,
  type StepPose,
  stampOf,
  writeHeader,
  writePose,
} from './packed.ts';
export { type Receivers, readReceivers, writeReceivers } from './receivers.ts';
export { readSightings, type Sighting, writeSighting } from './sightings.ts';
export { hostedInDefault } from './status.ts';
export {
  beatsPerTick,
  FLUSH_LEADS,
  HEARTBEAT_MS,
  OVERWORKED_BUSY,
  PUBLISH_LEAD,
  PUBLISH_PATIENCE,
  SILENCE_MS,
} from './timing.ts';
