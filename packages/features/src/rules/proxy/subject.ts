import type { Fields, Pose } from '@kiwano/protocol';

/** The avatar that rules act on: first a join on its way in, and then a player. Its methods take checked values. */
export interface Subject {
  readonly space: string;
  readonly pose: Pose;
  readonly state: unknown;
  readonly claims: Record<string, unknown> | undefined;
  readonly fields: Fields;
  readonly groups: readonly string[];
  readonly featured: boolean;
  update(change: Fields): Promise<void>;
  move(pose: Pose): void;
  teleport(space: string | undefined, pose: Pose): Promise<void>;
  send(record: Uint8Array): void;
  emit(name: string, data: unknown): void;
  kick(reason: string): void;
  neighbors(agoMs: number): Promise<object[]>;
}
