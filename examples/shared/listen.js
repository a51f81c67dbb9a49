import { once } from 'node:events';

/** Ends the program with one line, for a failure that is no bug. */
export function exitWith(message) {
  console.error(message);
  process.exit(1);
}

/** Listens on loopback at `PORT`, or else at `defaultPort`, and resolves with the port. */
export async function listen(server, defaultPort) {
  const { PORT = defaultPort } = process.env;
  try {
    await once(server.listen(Number(PORT), '127.0.0.1'), 'listening');
  } catch ({ code, message }) {
    const problem = code === 'EADDRINUSE' ? `Port ${PORT} is in use` : `Cannot listen on port ${PORT} (${message})`;
    exitWith(`${problem}. Set PORT to another port.`);
  }
  return server.address().port;
}
