// This is `kiwano/react`. It imports only types from the SDK, so a page never carries two copies of that.
export type { AvatarConnection } from './connection.ts';
export { useAvatar } from './use-avatar.ts';
export { useAvatarEvent } from './use-avatar-event.ts';
export { useAvatarValue } from './use-avatar-value.ts';
