import { Metadata } from '@grpc/grpc-js';

/** What a member says as it opens a link. */
export interface Hello {
  from: string;
  /** The member that it means to reach. An address may have passed to another process. */
  to: string;
}

export function helloMetadata({ from, to }: Hello): Metadata {
  const metadata = new Metadata();
  metadata.set('kiwano-from', from);
  metadata.set('kiwano-to', to);
  return metadata;
}

export function readHello(metadata: Metadata): Hello {
  return { from: String(metadata.get('kiwano-from')[0] ?? ''), to: String(metadata.get('kiwano-to')[0] ?? '') };
}
