import type { Fields } from '@kiwano/protocol';
import { isFiltered } from '../support/sight-rule.ts';

/** One change of the server's fields. One that `failed` may still take effect, even after a later one. */
export interface Patch {
  fields: Fields;
  endMs: number;
  failed?: boolean;
}

const NAMES = ['trusted', 'private', 'groups', 'background', 'pinned', 'blocked', 'visibleTo'] as const;
type Name = (typeof NAMES)[number];

/** An avatar from a fresh join to its end, and what the server's fields can be, by what their writers were told. */
export class Visit {
  readonly id: string;
  /** For each field, the patches whose value it may have, and since when no other is possible. */
  readonly #fields = new Map<Name, { patches: Patch[]; sinceMs: number }>();
  readonly #all: Patch[];

  constructor(id: string, fields: Fields) {
    const first = { fields, endMs: -Infinity };
    this.id = id;
    this.#all = [first];
    for (const name of NAMES) this.#fields.set(name, { patches: [first], sinceMs: -Infinity });
  }

  mayGet(patch: Patch) {
    this.#all.push(patch);
    for (const [name, { patches }] of this.#fields) if (name in patch.fields) patches.push(patch);
  }

  /** It may be the visit of a later join, whose answer was lost. */
  mayHaveBegunWith(fields: Fields) {
    const absent = Object.fromEntries(NAMES.map((name) => [name, undefined]));
    this.mayGet({ fields: { ...absent, ...fields }, endMs: -Infinity });
  }

  acknowledge(patch: Patch) {
    for (const [name, { patches }] of this.#fields)
      if (name in patch.fields)
        this.#fields.set(name, { patches: [patch, ...patches.filter(({ failed }) => failed)], sinceMs: patch.endMs });
  }

  /** Every value that a field has had or may have had. */
  ever<Field extends Name>(name: Field) {
    return this.#all.filter(({ fields }, index) => index === 0 || name in fields).map(({ fields }) => fields[name]);
  }

  /** A field that has a value which it cannot have, if one does. */
  fault(actual: Fields) {
    const text = (fields: Fields, name: Name) => JSON.stringify(fields[name] ?? null);
    for (const [name, { patches }] of this.#fields)
      if (!patches.some(({ fields }) => text(fields, name) === text(actual, name)))
        return `${this.id} has the ${name} ${text(actual, name)}, not ${patches.map(({ fields }) => text(fields, name)).join(' or ')}`;
    return undefined;
  }

  /** Since when it has surely blocked an id, or Infinity. */
  blocksSinceMs(id: string) {
    const { patches, sinceMs } = this.#fields.get('blocked');
    return patches.every(({ fields }) => fields.blocked?.includes(id)) ? sinceMs : Infinity;
  }

  /** Since when some filter has surely kept it from a viewer, or Infinity. */
  hiddenSinceMs(viewer: Visit) {
    const [limit, groups] = [this.#fields.get('visibleTo'), viewer.#fields.get('groups')];
    const excluded = limit.patches.every(
      ({ fields: { visibleTo } }) =>
        visibleTo && groups.patches.every(({ fields }) => !visibleTo.some((group) => fields.groups?.includes(group))),
    );
    return Math.min(
      excluded ? Math.max(limit.sinceMs, groups.sinceMs) : Infinity,
      this.blocksSinceMs(viewer.id),
      viewer.blocksSinceMs(this.id),
    );
  }

  everHiddenFrom(viewer: Visit) {
    const party = (visit: Visit) => ({ id: visit.id, blocked: visit.ever('blocked').flat() });
    return this.ever('visibleTo').some((visibleTo) =>
      viewer.ever('groups').some((groups) => isFiltered({ ...party(viewer), groups }, { ...party(this), visibleTo })),
    );
  }
}
