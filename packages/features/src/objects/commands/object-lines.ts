import {
  about,
  checkFlag,
  checkId,
  checkPosition,
  checkState,
  checkVersion,
  encodeJson,
  type Geometry,
  internalPoint,
  isJsonObject,
  type Limits,
  markRoundedIntegers,
  type Position,
  toSteps,
} from '@kiwano/protocol';
import { StartupError } from '@kiwano/runtime/pure';
import { fullIdIn } from '../names.ts';
import { shownObject } from '../shown-object.ts';
import type { KeptObject } from '../store/records.ts';
import { Tiling } from '../tiling.ts';

const FORMAT = 'kiwano-objects';

/** Version 2 adds `space`. */
const FORMAT_VERSIONS = [1, 2];

/** Far above the largest object. It keeps a file without line ends from filling the memory. */
const MAX_LINE_CHARACTERS = 4_000_000;

const NO_STATE = new Uint8Array(0);
const FIELDS = ['id', 'space', 'state', 'version', 'readOnly', 'expiresAt', 'creator'];
const POSITION = { plane: ['x', 'y'], sphere: ['lat', 'lng'] };

/** A world that has only ever used `default` gets version 1, which the first release reads too. */
export const headerLine = (geometry: Geometry | undefined, hasSpaces: boolean): string =>
  `${JSON.stringify({ format: FORMAT, formatVersion: hasSpaces ? 2 : 1, geometry })}\n`;

export const objectLine = (object: KeptObject, geometry: Geometry | undefined): string =>
  `${JSON.stringify({ ...shownObject(object, geometry), creator: object.creator })}\n`;

function headerProblem({ format, formatVersion, geometry }: Record<string, unknown>): string | undefined {
  if (format !== FORMAT) return `format must be "${FORMAT}"`;
  if (typeof formatVersion !== 'number') return 'formatVersion must be a number';
  if (!FORMAT_VERSIONS.includes(formatVersion))
    return `this file has formatVersion ${JSON.stringify(formatVersion)}, and this release reads up to ${FORMAT_VERSIONS.at(-1)}: use a newer Kiwano`;
  return [undefined, 'plane', 'sphere'].includes(geometry as string) ? undefined : 'geometry must be plane or sphere';
}

function objectProblem(value: Record<string, unknown>, limits: Limits): string | undefined {
  const optional = (name: string, check: (value: unknown, limits: Limits) => string | undefined): string | undefined =>
    value[name] === undefined || value[name] === null ? undefined : about(name, check(value[name], limits));
  const known = [...FIELDS, ...POSITION[limits.geometry]];
  const stray = Object.keys(value).find((name) => !known.includes(name));
  return (
    about('id', checkId(value.id, limits)) ??
    optional('space', checkId) ??
    checkPosition(value, limits) ??
    optional('state', checkState) ??
    optional('readOnly', checkFlag) ??
    optional('expiresAt', checkVersion) ??
    optional('creator', checkId) ??
    (stray === undefined ? undefined : `${JSON.stringify(stray)} is no field of an object: put it inside "state"`)
  );
}

/** Reads the text of one file piece by piece, and throws at the first bad line. */
export class ObjectReader {
  readonly objects: KeptObject[] = [];
  /** From the header, or else from the first object. */
  geometry: Geometry | undefined;
  readonly #name: string;
  readonly #limits: Limits;
  readonly #lineOf = new Map<string, number>();
  #line = 1;
  #unfinished = '';

  constructor(name: string, limits: Limits) {
    this.#name = name;
    this.#limits = limits;
  }

  /** Only a line feed ends a line. Node's own reader also breaks at U+2028 and U+2029, which JSON strings may hold. */
  read(text: string): void {
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) this.end();
      this.#unfinished += piece;
      if (this.#unfinished.length > MAX_LINE_CHARACTERS)
        this.#refuse(`it has over ${MAX_LINE_CHARACTERS} characters: put each object on a line of its own`);
    }
  }

  /** Of a line, or of the file. */
  end(): void {
    const text = this.#unfinished.trim();
    const problem = text === '' ? undefined : this.#take(text);
    if (problem) this.#refuse(problem);
    this.#unfinished = '';
    this.#line++;
  }

  #refuse(problem: string): never {
    throw new StartupError(`${this.#name}, line ${this.#line}: ${problem}. Nothing was imported`);
  }

  #take(text: string): string | undefined {
    let value: unknown;
    try {
      value = markRoundedIntegers(JSON.parse(text), text);
    } catch (error) {
      if (text.startsWith('[')) return 'this is a JSON array: put each object on a line of its own';
      return `this is not one whole JSON object (${(error as Error).message})`;
    }
    if (!isJsonObject(value)) return 'each line must be one JSON object';
    if ('format' in value && !('id' in value)) {
      this.geometry ??= value.geometry as Geometry | undefined;
      return headerProblem(value);
    }
    this.geometry ??= 'lat' in value ? 'sphere' : 'plane';
    return objectProblem(value, { ...this.#limits, geometry: this.geometry }) ?? this.#add(value, this.geometry);
  }

  #add(value: Record<string, unknown>, geometry: Geometry): string | undefined {
    const id = value.id as string;
    const space = (value.space ?? undefined) as string | undefined;
    const fullId = fullIdIn({ id, space });
    if (this.#lineOf.has(fullId)) return `line ${this.#lineOf.get(fullId)} has the same id in the same space`;
    this.#lineOf.set(fullId, this.#line);
    const point = internalPoint(value as unknown as Position, geometry);
    const [x, y] = [toSteps(point.x), toSteps(point.y)];
    this.objects.push({
      id,
      x,
      y,
      state: (value.state ?? null) === null ? NO_STATE : encodeJson(value.state),
      version: 0,
      spot: new Tiling(geometry, 1).spotOf(x, y, space),
      readOnly: value.readOnly === true,
      expiresAt: (value.expiresAt ?? 0) as number,
      creator: (value.creator ?? undefined) as string | undefined,
    });
    return undefined;
  }
}
