// The close codes that WebSocket itself defines.

export const NORMAL_CLOSURE = 1000;
export const GOING_AWAY = 1001;
export const PROTOCOL_ERROR = 1002;
export const ABNORMAL_CLOSURE = 1006;
