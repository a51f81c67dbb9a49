/** Of two claims to host an avatar, the one with the higher epoch is right. */
export interface Epoch {
  connection: number;
  insertion: number;
  transfer: number;
}

export function compareEpochs(a: Epoch, b: Epoch): number {
  return a.connection - b.connection || a.insertion - b.insertion || a.transfer - b.transfer;
}
