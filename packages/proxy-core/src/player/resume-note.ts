import type { Fields, Pose } from '@kiwano/protocol';
import type { SpaceRecord } from '@kiwano/rpc/messages';
import type { Relocation } from '../relocation/relocation.ts';
import type { SpeedState } from './speed-limit.ts';

/** What features keep with an avatar's claim. Each adds its own members to this interface. */
export interface FeatureNotes {
  /** Of the last input that has taken effect. */
  seq?: number;
}

/** What the proxy that resumes an avatar needs to know. It is kept with the claim in the registry. */
export interface ResumeNote extends FeatureNotes {
  /** Of the session that wrote it. Absent until the first has saved it. */
  connection?: number;
  speed?: SpeedState;
  /** A teleport that the client may not have heard of. */
  teleport?: Pose;
  space?: SpaceRecord;
  /** Where it is in that space, if a join may come with a position from before a travel or a switch. */
  travelPose?: Pose;
  fields?: Fields;
  /** Where it stood, if its client may not choose that freely. */
  pose?: Pose;
  relocation?: Relocation;
}

/** The avatar may have been on another proxy and changed there, before this one has heard that its own copy is replaced. */
export function laterNote(stored: ResumeNote, own: ResumeNote | undefined): ResumeNote {
  return own && (own.connection ?? 0) >= (stored.connection ?? 0) ? own : stored;
}

/** The first release wrote notes that are no JSON. They count as empty. */
export function parseNote(text: string | undefined): ResumeNote {
  return text?.startsWith('{') ? JSON.parse(text) : {};
}
