import type { Pose } from '@kiwano/protocol';
import type { Player } from './player.ts';
import type { SpeedState } from './speed-limit.ts';

/** What the proxy that resumes an avatar needs to know. It is kept with the claim in the registry. */
export interface ResumeNote {
  speed?: SpeedState;
  /** A teleport that the client may not have heard of. */
  teleport?: Pose;
}

export function noteOf({ speedLimit, teleport }: Player): ResumeNote {
  return { speed: speedLimit?.state, teleport: teleport?.pose };
}

/** The first release wrote notes that are no JSON. They count as empty. */
export function parseNote(text: string | undefined): ResumeNote {
  return text?.startsWith('{') ? JSON.parse(text) : {};
}
