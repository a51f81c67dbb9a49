// The crowd as it goes from the shards to the page. Both ends ship together, so the format is no public promise.
import { ByteReader, ByteWriter, fromSteps, type Geometry } from '@kiwano/protocol';

/** A larger crowd is sampled down to about this many. */
export const MAX_DOTS = 20_000;

/** In a larger crowd, links are too short to see and cost as many bytes as the dots. */
export const MAX_LINKED_DOTS = 2000;

export const DOT_RANGE = 2 ** 32;

export interface Point {
  x: number;
  y: number;
}

export interface ShardFigures {
  id: string;
  status: 'idle' | 'active' | 'draining';
  /** In all spaces. */
  hosted: number;
  /** The share of the tick budget in use. */
  busy: number;
}

export interface Summary {
  /** Absent while the world has no shard. */
  geometry?: Geometry;
  shards: ShardFigures[];
  proxies: number;
  /** Whether the routes of `kiwano dev` exist. */
  controls: boolean;
}

/** What one shard hosts in one space, in world units. */
export interface Zone {
  shard: string;
  /** With those whom a sample leaves out. */
  hosted: number;
  barycenter: Point | undefined;
  dots: Uint32Array;
  x: Float64Array;
  y: Float64Array;
  /** Pairs of places in `dots`. */
  links: Uint32Array;
  /** The ids of those among the dots who are featured. */
  performers: string[];
}

export interface Frame extends Summary {
  zones: Zone[];
}

/** A zone as its shard has it, in steps. */
export interface ZoneSource extends Pick<Zone, 'shard' | 'hosted' | 'barycenter'> {
  avatars: readonly (Point & { id: string; featured?: boolean })[];
  links: readonly number[];
}

/** The number that stands for an id on the map. It is evenly spread, so the lowest make a sample that stays the same. */
export function dotOf(id: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < id.length; i++) hash = Math.imul(hash ^ id.charCodeAt(i), 0x01000193);
  return Math.imul(hash ^ (hash >>> 16), 0x85ebca6b) >>> 0;
}

/** Each point as its difference from the one before, which is small in spatial order. */
function writePoints(out: ByteWriter, points: readonly Point[]): void {
  out.varint(points.length);
  let [lastX, lastY] = [0, 0];
  for (const point of points) {
    const x = Math.round(point.x);
    const y = Math.round(point.y);
    out.signed(x - lastX);
    out.signed(y - lastY);
    lastX = x;
    lastY = y;
  }
}

function readColumns(reader: ByteReader): Pick<Zone, 'x' | 'y'> {
  const count = reader.varint();
  const [x, y] = [new Float64Array(count), new Float64Array(count)];
  for (let i = 0, stepsX = 0, stepsY = 0; i < count; i++) {
    stepsX += reader.signed();
    stepsY += reader.signed();
    x[i] = fromSteps(stepsX);
    y[i] = fromSteps(stepsY);
  }
  return { x, y };
}

export function writeZone({ shard, hosted, barycenter, avatars, links }: ZoneSource): Uint8Array {
  const out = new ByteWriter(9 * avatars.length + 1024);
  out.text(shard);
  out.varint(hosted);
  writePoints(out, barycenter ? [barycenter] : []);
  writePoints(out, avatars);
  for (const { id } of avatars) {
    const dot = dotOf(id);
    for (let shift = 0; shift < 32; shift += 8) out.byte(dot >>> shift);
  }
  out.varint(links.length);
  for (const place of links) out.varint(place);
  const performers = avatars.filter(({ featured }) => featured);
  out.varint(performers.length);
  for (const { id } of performers) out.text(id);
  return out.view();
}

function readZone(reader: ByteReader): Zone {
  const [shard, hosted] = [reader.text(), reader.varint()];
  const [center, { x, y }] = [readColumns(reader), readColumns(reader)];
  const barycenter = center.x.length > 0 ? { x: center.x[0], y: center.y[0] } : undefined;
  const dots = new Uint32Array(x.length);
  for (let i = 0; i < dots.length; i++)
    dots[i] = reader.byte() | (reader.byte() << 8) | (reader.byte() << 16) | (reader.byte() << 24);
  const links = Uint32Array.from({ length: reader.varint() }, () => reader.varint());
  const performers = Array.from({ length: reader.varint() }, () => reader.text());
  return { shard, hosted, barycenter, dots, x, y, links, performers };
}

/** The summary as JSON text, then the zones as their shards wrote them. */
export function writeFrame(summary: Summary, zones: Uint8Array[]): Uint8Array {
  const out = new ByteWriter();
  out.text(JSON.stringify(summary));
  for (const zone of zones) out.raw(zone);
  return out.view();
}

export function readFrame(bytes: Uint8Array): Frame {
  const reader = new ByteReader(bytes);
  const frame: Frame = { ...JSON.parse(reader.text()), zones: [] };
  while (!reader.done) frame.zones.push(readZone(reader));
  return frame;
}
