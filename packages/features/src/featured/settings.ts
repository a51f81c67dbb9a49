import { integer, type Setting, type ValuesOf } from '@kiwano/runtime/pure';

const roles = ['dev', 'proxy'] as const;

export const FEATURED_SETTINGS = {
  maxFeatured: {
    kind: integer(0, 256),
    default: 32,
    roles,
    help: 'Featured avatars in the world. One more gets the error overloaded',
  },
} as const satisfies Record<string, Setting>;

declare module '@kiwano/runtime/settings' {
  interface Settings extends ValuesOf<typeof FEATURED_SETTINGS> {}
}
