import { SETTINGS } from '@kiwano/features';
import { defaultFor, type RoleName, type Settings } from '@kiwano/runtime/pure';
import { type Command, Option } from 'commander';

/** Adds a role's command, with a flag for each of its settings. Commander only collects their text. */
export function addRoleCommand(
  program: Command,
  role: RoleName,
  description: string,
  run: (settings: Settings) => Promise<void>,
): void {
  const command = program.command(role).description(description);
  for (const setting of SETTINGS.of(role)) {
    const { flag, variable, kind, help, required } = setting;
    const fallback = defaultFor(setting, role);
    const notes = [
      required?.includes(role) && 'required',
      fallback !== undefined && `default: ${fallback}`,
      `env: ${variable}`,
    ];
    const usage = kind.placeholder ? `${flag} <${kind.placeholder}>` : flag;
    command.addOption(new Option(usage, `${help} (${notes.filter(Boolean).join(', ')})`));
  }
  command.action((flags) => run(SETTINGS.read(role, flags, process.env)));
}
