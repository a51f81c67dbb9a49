import { FEATURES } from '@kiwano/features';
import { Command } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { addCrowdCommands } from './crowd-commands.ts';
import { addInitCommand } from './init-command.ts';
import { addRoleCommand } from './role-command.ts';
import { runDev } from './run-dev.ts';
import { ROLES, runRole } from './run-role.ts';
import { addTokenCommand } from './token-command.ts';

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
  addInitCommand(program);
  addRoleCommand(program, 'dev', 'Run a whole fleet in this process, with no Redis', runDev);
  for (const role of ROLES) addRoleCommand(program, role.name, role.description, (settings) => runRole(role, settings));
  addTokenCommand(program);
  for (const feature of FEATURES) feature.addCommands?.(program);
  addCrowdCommands(program);
  return program;
}
