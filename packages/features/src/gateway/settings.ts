import { integer, type Setting, type ValuesOf } from '@kiwano/runtime/pure';

const roles = ['dev', 'proxy'] as const;

export const GATEWAY_SETTINGS = {
  maxGatewayAvatars: {
    kind: integer(1, 1_000_000),
    default: 10_000,
    roles,
    help: 'Avatars on one gateway connection. One more gets the error overloaded',
  },
} as const satisfies Record<string, Setting>;

declare module '@kiwano/runtime/settings' {
  interface Settings extends ValuesOf<typeof GATEWAY_SETTINGS> {}
}
