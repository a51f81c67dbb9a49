import { internalPoint, type Position } from '@kiwano/protocol';
import type { Point } from '../feed.ts';
import { type Api, ApiError } from './api.ts';
import type { Crowd } from './crowd.ts';
import { byId, element, setText, tinted } from './dom.ts';
import { notify } from './messages.ts';
import { hopColor, INK, LINGERING, shortName } from './palette.ts';
import type { Pen } from './pen.ts';
import type { Surface } from './surface.ts';

type Placed = Position & { id: string };
type Seen = Placed & { hops: number | null; via: string | null; lingering: boolean };

/** What the map reads of `GET /v1/avatar`. */
type Report = Placed & { shard: string; state: unknown; view: Seen[] };

/** The neighbors by hop, from 1. */
function ringsOf({ view }: Report): Seen[][] {
  const neighbors = view.filter(({ lingering }) => !lingering);
  const deepest = Math.max(0, ...neighbors.map(({ hops }) => hops ?? 0));
  return Array.from({ length: deepest }, (_, ring) => neighbors.filter(({ hops }) => hops === ring + 1));
}

/** The avatar that was clicked: its card, and its links and hop rings on the map. */
export class Selection {
  readonly #api: Api;
  readonly #surface: Surface;
  #id: string | undefined;
  #report: Report | undefined;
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
    if (!(answer instanceof Error)) this.#show(answer);
    else if (answer instanceof ApiError && answer.status === 404) this.clear();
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
    const rings = ringsOf(report);

    for (const [ring, members] of [...rings.entries()].reverse()) {
      const color = hopColor(ring + 1);
      const around = members.map(({ id }) => at(id)).sort((a, b) => bearing(a) - bearing(b));
      if (around.length > 2)
        pen.loop(around).paint({ fill: color, alpha: 0.06 }, { stroke: color, alpha: 0.85, width: 1.5 });
      for (const { id, via } of members) if (via !== null && places.has(via)) pen.line(at(via), at(id));
      pen.paint({ stroke: color, alpha: ring === 0 ? 0.95 : 0.35, width: ring === 0 ? 2 : 1 });
    }
    for (const { id, hops, lingering } of report.view) {
      if (lingering) pen.circle(at(id), radius + 2.5).paint({ stroke: LINGERING });
      else pen.circle(at(id), radius + 1).paint({ fill: at(id).color, stroke: hopColor(hops ?? 0), width: 1.25 });
    }
    pen.circle(center, radius + 10).paint({ fill: INK, alpha: 0.18 });
    pen.circle(center, radius + 3).paint({ fill: center.color, stroke: INK, width: 2.5 });
  }

  #show(report: Report): void {
    const { id, shard, state, view } = report;
    const figure = (count: number, label: string, color: string): HTMLElement =>
      tinted(element('li', element('b', String(count)), label), color);
    this.#report = report;
    setText(byId('card-id'), id);
    setText(byId('card-place'), `${this.#surface.formatPlace(internalPoint(report))} on shard ${shortName(shard)}`);
    byId('card-hops').replaceChildren(
      ...ringsOf(report).map(({ length }, ring) => figure(length, `hop ${ring + 1}`, hopColor(ring + 1))),
      figure(view.filter(({ lingering }) => lingering).length, 'lingering', LINGERING),
    );
    setText(byId('card-state'), JSON.stringify(state));
    byId('card-state').hidden = state === null;
    byId('card').hidden = false;
  }
}
