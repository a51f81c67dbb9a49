export interface SimulatorReport {
  id: string;
  address: string;
  /** The same for workers with the same behavior and settings. */
  run: string;
  /** A worker of an earlier release names none, and is in `default`. */
  space?: string;
  side: number;
  sight: number;
  regions: number;
  fields: string[];
  /** Why the run has stopped, if it has. */
  failure?: string;
}

declare module '@kiwano/registry/reports' {
  interface Reports {
    simulator: SimulatorReport;
  }
}
