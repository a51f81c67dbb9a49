import type { Sighting, StepPose } from '@kiwano/rpc/messages';

/** The numbers of one entry, in this order. */
export const Column = { x: 0, y: 1, z: 2, heading: 3, stateDigest: 4, trustedDigest: 5, size: 6 } as const;

/** What one client holds true of each entry of its view, where that is not simply the last tick. */
export class ClientView {
  values: Float64Array = new Float64Array(0);
  /** 0 until the client has been told. */
  hops: Uint8Array = new Uint8Array(0);
  length = 0;
  /** Whether its positions were told by another shard. */
  adopted = false;

  push({ x, y, z, heading }: StepPose, stateDigest: number, trustedDigest: number): void {
    if (this.length === this.hops.length) this.#grow();
    const at = Column.size * this.length;
    this.values[at + Column.x] = x;
    this.values[at + Column.y] = y;
    this.values[at + Column.z] = z;
    this.values[at + Column.heading] = heading;
    this.values[at + Column.stateDigest] = stateDigest;
    this.values[at + Column.trustedDigest] = trustedDigest;
    this.hops[this.length++] = 0;
  }

  adopt(sightings: Sighting[]): void {
    this.length = 0;
    this.adopted = true;
    for (const seen of sightings) this.push(seen, seen.stateDigest, seen.trustedDigest);
  }

  /** `places` are in ascending order. */
  remove(places: Int32Array): void {
    for (let i = 0; i < places.length; i++) {
      const from = places[i] + 1;
      const to = i + 1 < places.length ? places[i + 1] : this.length;
      this.values.copyWithin(Column.size * (from - i - 1), Column.size * from, Column.size * to);
      this.hops.copyWithin(from - i - 1, from, to);
    }
    this.length -= places.length;
  }

  sighting(place: number, id: string): Sighting {
    const [x, y, z, heading, stateDigest, trustedDigest] = this.values.subarray(
      Column.size * place,
      Column.size * (place + 1),
    );
    return { id, x, y, z, heading, stateDigest, trustedDigest };
  }

  #grow(): void {
    const { values, hops } = this;
    this.hops = new Uint8Array(hops.length + (hops.length >> 2) + 32);
    this.values = new Float64Array(Column.size * this.hops.length);
    this.hops.set(hops);
    this.values.set(values);
  }
}
