import { SENDS } from './kiwano-side.ts';
import { type Side, startServer } from './side.ts';
import { TapeSocket } from './tape-socket.ts';

export async function startBare(): Promise<Side & { writeFramesOf(bytes: number): void }> {
  const { child, port, stop } = await startServer('bare-server.ts');
  return {
    pids: { server: [child.pid] },
    join: () => TapeSocket.open(`ws://127.0.0.1:${port}/`),
    ...SENDS,
    replay: () => [],
    stop,
    writeFramesOf: (bytes) => child.send(Math.round(bytes)),
  };
}
