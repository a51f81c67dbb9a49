import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** One file with the steps of the test, the pods' states and logs, and what the players noticed, in order of time. */
export class Timeline {
  readonly folder = mkdtempSync(join(tmpdir(), 'kiwano-cluster-'));
  readonly file = join(this.folder, 'timeline.log');

  /** Returns the line. */
  note(source: string, text: string) {
    const line = `${new Date().toISOString().slice(11, 23)} ${source}: ${text}`;
    appendFileSync(this.file, `${line}\n`);
    return line;
  }

  remove() {
    rmSync(this.folder, { recursive: true, force: true });
  }
}
