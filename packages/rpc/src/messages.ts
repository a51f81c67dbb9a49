export * from './generated/kiwano/v1/avatar.ts';
export * from './generated/kiwano/v1/lookout.ts';
export * from './generated/kiwano/v1/operator.ts';
export * from './generated/kiwano/v1/peer.ts';
export * from './generated/kiwano/v1/proxy.ts';
export * from './packed.ts';
export * from './sightings.ts';
export * from './timing.ts';
