import { integer, type Setting, type ValuesOf } from '@kiwano/runtime/pure';

const roles = ['dev', 'proxy'] as const;

export const CAMERA_SETTINGS = {
  maxWatched: {
    kind: integer(1, 100_000),
    default: 2000,
    roles,
    help: "Avatars in a camera's view. With more in its area, it gets a stable sample",
  },
  maxCameras: {
    kind: integer(1, 100_000),
    default: 256,
    roles,
    help: 'Cameras on one proxy',
  },
} as const satisfies Record<string, Setting>;

declare module '@kiwano/runtime/settings' {
  interface Settings extends ValuesOf<typeof CAMERA_SETTINGS> {}
}
