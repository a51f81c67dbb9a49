import type { Point } from '@kiwano/protocol';

/** Without a space, it is in `default`. */
type Spot = Point & { space?: string };

export interface ArbiterReport {
  id: string;
  address: string;
  geometry: string;
  /** For the live map, in world units: some roaming servers, calls for help, and duties just given. */
  load: {
    servers: (Spot & { id: string; free: number })[];
    calls: Spot[];
    duties: [requester: Spot, arbiter: Spot][];
  };
}

declare module '@kiwano/registry/reports' {
  interface Reports {
    arbiter: ArbiterReport;
  }
}
