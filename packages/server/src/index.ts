export { ApiError } from './api-error.ts';
export type * from './api-types.ts';
export { defineRules } from './define-rules.ts';
export type { AvatarFields, GameTypes, PoseOf } from './game.ts';
export { Refusal } from './refusal.ts';
export type * from './rules-types.ts';
export { API_ROUTES, type ApiMethod, type SendRequest, serverApi } from './server-api.ts';
export { validated } from './validated.ts';
