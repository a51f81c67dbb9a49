/** Chosen by the client, and repeated by the reply. */
export type Ref = number | string;
