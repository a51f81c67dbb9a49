import type { Codec } from './client.ts';
import type { Summary } from './distribution.ts';
import type { FleetFigures } from './fleet-watch.ts';
import type { Verdict } from './verify.ts';

export interface Checkpoint extends Verdict {
  /** Where in the run the crowd paused. */
  atSeconds: number;
}

/** What a run saw. What it could not know is null. */
export interface Report {
  avatars: number;
  avatarsAtOnce: number;
  /** Of movement, without joining and pauses. */
  seconds: number;
  moves: number;
  codec: Codec;
  /** How many gateway connections carried the crowd, unless each avatar had a socket. */
  gateways: number | null;
  viewSize: Summary | null;
  latencyMs: Summary | null;
  /** Arrivals of moves that came too late to be timed. */
  untimedMoves: number;
  bytesReceived: number;
  bytesPerAvatarSecond: number | null;
  fleet: FleetFigures | null;
  errors: Record<string, number>;
  exact: boolean | null;
  checkpoints: Checkpoint[];
}

export type ReportLine = [label: string, text: string];

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

/** The report for people, below the lines that say what was played. */
export function formatReport(report: Report, source: ReportLine[]): string {
  const { viewSize: views, latencyMs: latency, fleet, bytesPerAvatarSecond: rate } = report;
  const carriers = report.gateways ? ` on ${count(report.gateways, 'gateway connection')}` : '';
  const crowd = `${count(report.avatars, 'avatar')}, ${report.avatarsAtOnce.toLocaleString('en')} at once${carriers}`;
  const untimed = report.untimedMoves > 0 ? `; ${count(report.untimedMoves, 'arrival')} too late to time` : '';
  const bytes = `${count(report.bytesReceived, 'byte')} in ${report.codec}`;
  const errors = Object.entries(report.errors).map(([code, times]) => `${code} ${count(times, 'time')}`);
  const unknown = 'unknown without --api-key';
  const lines: ReportLine[] = [
    ...source,
    ['Crowd', `${crowd}; ${count(report.moves, 'move')} in ${report.seconds} s`],
    ['Views', views ? `mean ${views.mean} avatars, median ${views.p50}, from ${views.min} to ${views.max}` : 'none'],
    [
      'Latency',
      latency
        ? `move to view: median ${latency.p50} ms, p99 ${latency.p99} ms, at most ${latency.max} ms${untimed}`
        : 'no move reached a view',
    ],
    ['Received', rate === null ? bytes : `${bytes}, ${rate.toLocaleString('en')} an avatar a second`],
    ['Shards', fleet ? `${fleet.shards} took part, ${fleet.shardsAtOnce} at once` : unknown],
    ['Transfers', fleet ? (fleet.transfers?.toLocaleString('en') ?? 'not counted by this fleet') : unknown],
  ];
  if (errors.length > 0) lines.push(['Errors', errors.join(', ')]);
  lines.push(...verdictLines(report));
  return lines.map(([label, text]) => `${label.padEnd(11)}${text}`).join('\n');
}

function verdictLines({ exact, checkpoints }: Report): ReportLine[] {
  if (exact === null) return [['Exact', 'not checked without --verify']];
  const wrong = checkpoints.find(({ wrongViews }) => wrongViews > 0);
  if (wrong) {
    return [
      ['Exact', `NO: ${wrong.wrongViews} of ${count(wrong.views, 'view')} wrong at ${wrong.atSeconds} s`],
      ...wrong.differences.map((difference): ReportLine => ['', difference]),
    ];
  }
  const views = checkpoints.reduce((sum, checkpoint) => sum + checkpoint.views, 0);
  const slowestMs = Math.max(...checkpoints.map(({ waitedMs }) => waitedMs));
  const checked = `${count(views, 'view')} at ${count(checkpoints.length, 'checkpoint')}`;
  return [['Exact', `yes: ${checked}, within ${slowestMs} ms of each pause`]];
}
