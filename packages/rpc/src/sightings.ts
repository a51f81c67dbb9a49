import { ByteReader, type ByteWriter, poseFields } from '@kiwano/protocol';
import { readPose, type StepPose, writePose } from './packed.ts';

/** What a client believes of an avatar that it sees. */
export interface Sighting extends StepPose {
  id: string;
  /** Like the next, a whole number of at most 52 bits, or -1. */
  stateDigest: number;
  trustedDigest: number;
}

/** They are most of a transfer, several dozen to each traveler, so they are packed. */
export function writeSighting(out: ByteWriter, sighting: Sighting): void {
  out.text(sighting.id);
  out.signed(sighting.stateDigest);
  out.signed(sighting.trustedDigest);
  writePose(out, poseFields(sighting.z, sighting.heading), sighting);
}

export function readSightings(packed: Uint8Array): Sighting[] {
  const sightings: Sighting[] = [];
  for (const reader = new ByteReader(packed); !reader.done; ) {
    const sighting = {
      id: reader.text(),
      x: 0.5,
      y: 0.5,
      z: 0.5,
      heading: 0.5,
      stateDigest: reader.signed(),
      trustedDigest: reader.signed(),
    };
    readPose(reader, sighting);
    sightings.push(sighting);
  }
  return sightings;
}
