import { distance, type Setting, type ValuesOf } from '@kiwano/runtime/pure';

const roles = ['dev', 'proxy'] as const;

export const MESSAGING_SETTINGS = {
  placeReach: {
    kind: distance,
    roles,
    help: 'How far from itself an avatar may address a place. Unset, only trusted senders may',
  },
} as const satisfies Record<string, Setting>;

declare module '@kiwano/runtime/settings' {
  interface Settings extends ValuesOf<typeof MESSAGING_SETTINGS> {}
}
