import { once } from 'node:events';
import { Protocol } from '@colyseus/core';
import { Decoder } from '@colyseus/schema';
import { ByteWriter } from '@kiwano/protocol';
import { MOVE, STATE, World } from './colyseus-state.ts';
import { type Side, type Sight, startServer } from './side.ts';
import { TapeSocket } from './tape-socket.ts';

const out = new ByteWriter();

function* replay(socket: TapeSocket): Iterable<Sight> {
  const decoder = new Decoder(new World());
  let view = new Map();
  for (const { atMs, message } of socket.messages()) {
    if (message[0] !== Protocol.ROOM_STATE && message[0] !== Protocol.ROOM_STATE_PATCH) continue;
    decoder.decode(message, { offset: 1 });
    const sight = { atMs, entered: [], moved: [], view: new Map() };
    decoder.state.players?.forEach(({ x, y }, id) => {
      const known = view.get(id);
      const seen = known?.x === x && known.y === y ? known : { id, x, y };
      if (seen !== known) sight[known ? 'moved' : 'entered'].push(seen);
      sight.view.set(id, seen);
    });
    view = sight.view;
    yield sight;
  }
}

export async function startColyseus(): Promise<Side> {
  const { child, port, stop } = await startServer('colyseus-room.ts');
  return {
    pids: { room: [child.pid] },
    async join(avatar) {
      const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(avatar) };
      const seat = await (await fetch(`http://127.0.0.1:${port}/matchmake/joinOrCreate/world`, request)).json();
      const url = `ws://127.0.0.1:${port}/${seat.processId}/${seat.roomId}?sessionId=${seat.sessionId}&skipHandshake`;
      const socket = await TapeSocket.open(url);
      if ((await socket.first())[0] !== Protocol.JOIN_ROOM) throw new Error(`${avatar.id} was refused`);
      socket.send(Uint8Array.of(Protocol.JOIN_ROOM));
      return socket;
    },
    move(socket, x, y, heading) {
      out.length = 0;
      out.byte(Protocol.ROOM_DATA_BYTES);
      out.byte(MOVE);
      out.signed(x);
      out.signed(y);
      if (heading !== undefined) out.signed(heading);
      socket.send(out.view());
    },
    setState(socket, state) {
      out.length = 0;
      out.byte(Protocol.ROOM_DATA_BYTES);
      out.byte(STATE);
      out.text(state);
      socket.send(out.view());
    },
    async freeMs() {
      child.send('kernelMs');
      return { room: (await once(child, 'message'))[0] };
    },
    replay,
    stop,
  };
}
