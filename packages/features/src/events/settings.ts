import { integer, type Setting, toggle, type ValuesOf } from '@kiwano/runtime/pure';

export const EVENT_SETTINGS = {
  events: {
    kind: toggle,
    roles: ['dev', 'proxy', 'allocator'],
    help: 'Records joins, travels, leaves and the events of the rules, for GET /v1/events. Give it to all proxies and allocators',
  },
  eventRetentionBytes: {
    kind: integer(1024, 1_099_511_627_776),
    default: 67_108_864,
    roles: ['dev', 'proxy'],
    help: 'The newest events are kept up to this size, as JSON. A join or a leave takes about 150 bytes',
  },
} as const satisfies Record<string, Setting>;

declare module '@kiwano/runtime/settings' {
  interface Settings extends ValuesOf<typeof EVENT_SETTINGS> {}
}
