import { distance, type Setting, type ValuesOf } from '@kiwano/runtime/pure';

const roles = ['dev', 'proxy'] as const;

export const DENSITY_SETTINGS = {
  densityCell: {
    kind: distance,
    default: 10,
    roles,
    help: 'The smallest cell in which the far crowd is counted',
  },
} as const satisfies Record<string, Setting>;

declare module '@kiwano/runtime/settings' {
  interface Settings extends ValuesOf<typeof DENSITY_SETTINGS> {}
}
