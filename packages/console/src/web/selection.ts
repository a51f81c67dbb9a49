import { internalPoint, type Position } from '@kiwano/protocol';
import type { Point } from '../feed.ts';
import { type Api, ApiError } from './api.ts';
import type { Crowd } from './crowd.ts';
import { byId, element, setText, tinted } from './dom.ts';
import { notify } from './messages.ts';
import { INK, shortName } from './palette.ts';
import type { Pen } from './pen.ts';
import { groupByReason, type ReasonGroup, type Seen } from './reasons.ts';
import type { Surface } from './surface.ts';

/** A performer can see thousands. */
const MAX_LISTED = 200;

/** The card lists the rarer reasons first. */
const LIST_ORDER: Seen['reason'][] = ['pinned', 'featured', 'near', 'neighbor', 'lingering'];

/** What the map reads of `GET /v1/avatar`. */
type Report = Position & { id: string; space: string; shard: string; state: unknown; view: Seen[] };

/** The avatar that was clicked: its card, and on the map why it sees each avatar in its view. */
export class Selection {
  readonly #api: Api;
  readonly #surface: Surface;
  #id: string | undefined;
  #report: Report | undefined;
  #groups: ReasonGroup[] = [];
  #asking = false;

  constructor(api: Api, surface: Surface) {
    this.#surface = surface;
    this.#api = api;
    byId('card-close').addEventListener('click', () => this.clear());
  }

  async pick(dot: number): Promise<void> {
    try {
      this.#id = (await this.#api.get<{ id: string }>('map/identify', { dot: String(dot) })).id;
      await this.refresh();
    } catch (error) {
      notify((error as Error).message);
    }
  }

  clear(): void {
    this.#id = this.#report = undefined;
    byId('card').hidden = true;
  }

  async refresh(): Promise<void> {
    const id = this.#id;
    if (id === undefined || this.#asking) return;
    this.#asking = true;
    const answer = await this.#api.get<Report>('v1/avatar', { id }).catch((error: Error) => error);
    this.#asking = false;
    if (id !== this.#id) return;
    if (answer instanceof Error) {
      if (answer instanceof ApiError && answer.status === 404) this.clear();
    } else if (answer.space === this.#api.space) this.#show(answer);
    else {
      this.clear();
      notify(`The selected avatar has gone to the space ${JSON.stringify(answer.space)}.`);
    }
  }

  draw(pen: Pen, crowd: Crowd, radius: number): void {
    const report = this.#report;
    if (!report) return;
    const places = new Map(
      [report, ...report.view].map((one) => [one.id, crowd.find(one.id) ?? { ...internalPoint(one), color: INK }]),
    );
    const at = (id: string): Point & { color: string } => places.get(id) as Point & { color: string };
    const center = at(report.id);
    const flat = this.#surface.around(center);
    const bearing = (place: Point): number => {
      const { x, y } = flat.offsetOf(place);
      return Math.atan2(y, x);
    };

    for (const [ring, { reason, color, members }] of [...this.#groups.entries()].reverse()) {
      if (reason === 'neighbor') {
        const around = members.map(({ id }) => at(id)).sort((a, b) => bearing(a) - bearing(b));
        if (around.length > 2)
          pen.loop(around).paint({ fill: color, alpha: 0.06 }, { stroke: color, alpha: 0.85, width: 1.5 });
        for (const { id, via } of members) if (via !== null && places.has(via)) pen.line(at(via), at(id));
        pen.paint({ stroke: color, alpha: ring === 0 ? 0.95 : 0.35, width: ring === 0 ? 2 : 1 });
      } else if (reason === 'pinned') {
        for (const { id } of members) pen.line(center, at(id));
        pen.paint({ stroke: color, alpha: 0.7, width: 1.5 });
      }
    }
    for (const { reason, color, members } of this.#groups) {
      for (const { id } of members) {
        if (reason === 'neighbor')
          pen.circle(at(id), radius + 1).paint({ fill: at(id).color, stroke: color, width: 1.25 });
        else if (reason === 'lingering') pen.circle(at(id), radius + 2.5).paint({ stroke: color });
        else pen.circle(at(id), radius + 4).paint({ stroke: color, width: 2 });
      }
    }
    pen.circle(center, radius + 10).paint({ fill: INK, alpha: 0.18 });
    pen.circle(center, radius + 3).paint({ fill: center.color, stroke: INK, width: 2.5 });
  }

  #show(report: Report): void {
    const { id, shard, state, view } = report;
    this.#report = report;
    this.#groups = groupByReason(view);
    setText(byId('card-id'), id);
    setText(byId('card-place'), `${this.#surface.formatPlace(internalPoint(report))} on shard ${shortName(shard)}`);
    byId('card-hops').replaceChildren(
      ...this.#groups.map(({ members, label, color }) =>
        tinted(element('li', element('b', String(members.length)), label), color),
      ),
    );
    this.#listView();
    setText(byId('card-state'), JSON.stringify(state));
    byId('card-state').hidden = state === null;
    byId('card').hidden = false;
  }

  #listView(): void {
    const entries = LIST_ORDER.flatMap((reason) => this.#groups.filter((group) => group.reason === reason)).flatMap(
      ({ members, label, color }) =>
        members
          .map(({ id }) => id)
          .sort()
          .map((id) => ({ id, label, color })),
    );
    const rows = entries
      .slice(0, MAX_LISTED)
      .map(({ id, label, color }) => tinted(element('li', element('bdi', id), element('span', label)), color));
    if (entries.length > MAX_LISTED) rows.push(element('li', `and ${entries.length - MAX_LISTED} more`));
    byId('card-view').replaceChildren(...rows);
  }
}
