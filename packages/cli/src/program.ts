import { Command } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { addCrowdCommands } from './crowd-commands.ts';
import { addObjectCommands } from './object-commands.ts';
import { addRoleCommand } from './role-command.ts';
import { runDev } from './run-dev.ts';
import { runRole } from './run-role.ts';
import { addTokenCommand } from './token-command.ts';

const FLEET_ROLES = [
  ['allocator', 'Run an allocator, which tells each client which proxy to use'],
  ['proxy', "Run a proxy, which holds clients' WebSockets"],
  ['dispatcher', 'Run a dispatcher, which places new avatars and recruits idle shards'],
  ['shard', 'Run a shard, which computes who sees whom in its zone'],
  ['arbiter', 'Run a replica of the optional service that finds third parties for avatars'],
  ['simulator', 'Run a worker of the optional service that simulates armies and flocks'],
] as const;

export function createProgram(): Command {
  // Commands inherit these settings, so they come first.
  const program = new Command('kiwano')
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .configureOutput({
      // Commander puts "Did you mean" on a line of its own, and repeats the value of a mistyped flag, even a secret.
      outputError: (message, write) =>
        write(
          `kiwano: ${message
            .replace(/^error: /, '')
            .replace(/^(unknown option '[^=']*)=.*'/s, "$1'")
            .trim()
            .replaceAll('\n', ' ')}\n`,
        ),
    });
  addRoleCommand(program, 'dev', 'Run a whole fleet in this process, with no Redis', runDev);
  for (const [role, description] of FLEET_ROLES) {
    addRoleCommand(program, role, description, (settings) => runRole(role, settings));
  }
  addTokenCommand(program);
  addObjectCommands(program);
  addCrowdCommands(program);
  return program;
}
