import type { Point } from '@kiwano/protocol';

export interface ArbiterReport {
  id: string;
  address: string;
  geometry: string;
  /** For the live map, in world units: some roaming servers, calls for help, and duties just given. */
  servers: (Point & { id: string; free: number })[];
  calls: Point[];
  duties: [requester: Point, arbiter: Point][];
}

declare module '@kiwano/registry/reports' {
  interface Reports {
    arbiter: ArbiterReport;
  }
}
