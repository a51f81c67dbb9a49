import { integer, positive, type Setting, type ValuesOf } from '@kiwano/runtime/pure';

const roles = ['dev', 'proxy'] as const;

export const SPACE_SETTINGS = {
  maxSpaces: {
    kind: integer(1, 10_000_000),
    default: 20_000,
    roles,
    help: 'Spaces that the avatars of one proxy may be in. A client that opens one more gets the error limit_reached',
  },
  travelsPerSecond: {
    kind: positive(1000),
    default: 2,
    roles,
    help: 'How often one client may enter a space other than its own, after a burst of 10',
  },
} as const satisfies Record<string, Setting>;

declare module '@kiwano/runtime/settings' {
  interface Settings extends ValuesOf<typeof SPACE_SETTINGS> {}
}
