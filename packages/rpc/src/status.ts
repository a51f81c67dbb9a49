import type { ShardStatus } from './generated/kiwano/v2/avatar.pb.ts';

export const hostedInDefault = ({ hosted, elsewhere = 0 }: ShardStatus): number => hosted - elsewhere;
