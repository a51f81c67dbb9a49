import type { Screen } from '@kiwano/objects';
import type { Delivery } from './delivery.ts';
import type { RelayState } from './relay-state.ts';
import type { Session } from './session.ts';

/** Where a connected avatar's objects go: to its gateway, or with its own tick's write. */
export function screenOf(state: RelayState, session: Session): Screen {
  const delivery = session.delivery as Delivery;
  return (
    session.carriage?.screen ?? {
      shared: false,
      get resets(): number {
        return delivery.resets;
      },
      get behind(): boolean {
        return !delivery.hasRoom;
      },
      get closed(): boolean {
        return session.delivery !== delivery;
      },
      show(record: Uint8Array): void {
        delivery.allowFor(record);
        state.enqueue(session, record);
      },
    }
  );
}
