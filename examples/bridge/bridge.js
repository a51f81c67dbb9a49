import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { connectGateway } from 'kiwano/client';
import { exitWith, listen } from '../shared/listen.js';

/**
 * Runs a game that speaks in lines over TCP, with all its players on one gateway. The game gives a `name`, a `port`,
 * a `spawn` point, `read`, which turns a player's line into a command, and `write`, which turns events into lines.
 */
export async function serve(game) {
  const { KIWANO_URL = 'http://127.0.0.1:7400', KIWANO_API_KEY } = process.env;
  const gateway = await connectGateway(KIWANO_URL, { token: KIWANO_API_KEY }).catch(({ message }) =>
    exitWith(`Cannot join the world at ${KIWANO_URL}: ${message}`),
  );
  const sockets = new Map();
  const tell = (socket, line) => socket?.write(`${line}\n`);
  const tellAll = (line) => {
    for (const socket of sockets.values()) tell(socket, line);
  };

  // Each comes once, however many players of this server see that avatar.
  gateway.on('enter', (other) => tellAll(game.write.seen(other)));
  gateway.on('move', (other) => tellAll(game.write.seen(other)));
  gateway.on('leave', (other) => tellAll(game.write.gone(other)));
  gateway.on('message', ({ from, data, to }) => {
    for (const avatar of to) tell(sockets.get(avatar), game.write.heard(from, String(data)));
  });
  gateway.on('remove', ({ avatar }) => sockets.get(avatar)?.destroy());
  gateway.on('close', ({ code, reason }) =>
    code === 1000 ? process.exit() : exitWith(`The world has closed the connection: ${reason || code}`),
  );

  async function play(socket) {
    let avatar;
    let position = game.spawn;
    // Kiwano does not echo a gateway's own avatars, so the server shows them to each other itself.
    const show = (line) => {
      for (const other of sockets.values()) if (other !== socket) tell(other, line);
    };
    async function obey(line) {
      const { name, to, text } = game.read(line, avatar && position);
      if (!avatar) {
        if (typeof name !== 'string') throw new Error('give your name first');
        avatar = await gateway.join({ id: `${game.name}:${name}`, ...position });
        sockets.set(avatar, socket);
        for (const other of gateway.neighbors.values()) tell(socket, game.write.seen(other));
      }
      if (to) avatar.move(to);
      position = to ?? position;
      if (text === undefined) show(game.write.seen({ id: avatar.id, ...position }));
      else await avatar.send(text);
    }
    try {
      for await (const line of createInterface(socket))
        await obey(line).catch((error) => tell(socket, game.write.refused(error.message)));
    } finally {
      sockets.delete(avatar);
      if (avatar) show(game.write.gone(avatar));
      await avatar?.leave();
    }
  }

  const server = createServer((socket) => play(socket.on('error', () => {})).catch(() => socket.destroy()));
  console.log(`${game.name} is on port ${await listen(server, game.port)}`);
  process.once('SIGINT', () => gateway.close());
}
