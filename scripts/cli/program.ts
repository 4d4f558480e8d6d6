import { existsSync } from 'node:fs';
import { Command, Option } from 'commander';
import {
  DataFolder,
  DEFAULT_SETTINGS_FILE,
  flagName,
  generalSettings,
  readSettingsFile,
  type Setting,
  SettingSources,
  VERSION,
} from '../../common/index.js';
import type { CommandModule } from './CommandContext.js';
import { COMMANDS } from './commandTable.js';
import { stopSignal } from './stopSignal.js';
import type { Terminal } from './Terminal.js';

export function createProgram(terminal: Terminal): Command {
  const program = new Command('dowser').description('A self-hosted web search engine.').version(VERSION);
  program.configureOutput({
    outputError: (message) => {
      const remedy = /unknown option '-[^-]/.test(message)
        ? 'if it is part of a query, quote the whole query'
        : 'see --help';
      terminal.log(`dowser: ${message.replace(/^error: /, '').trim()} (${remedy})`);
    },
  });
  for (const { name, operands, summary, settings } of COMMANDS) {
    const command = program.command(name).description(summary);
    if (operands) command.argument(operands);

    for (const [settingName, setting] of Object.entries<Setting>({ ...settings, ...generalSettings })) {
      if (setting.form !== 'file') command.addOption(optionFor(settingName, setting));
    }
    command.action(async () => {
      const sources = settingSources(command.opts());
      const data = new DataFolder(sources.read(generalSettings).data);
      const module = (await import(`../commands/${name}Command.js`)) as CommandModule;
      await module.run({ operands: command.args, settings: sources, data, terminal, stopSignal });
    });
  }
  return program;
}

function optionFor(name: string, { form, placeholder, help, fallback }: Setting): Option {
  if (form === 'switch') return new Option(flagName(name), help);
  const shownDefault = typeof fallback === 'string' || typeof fallback === 'number' ? ` (default: ${fallback})` : '';
  const option = new Option(`${flagName(name)} <${placeholder}>`, help + shownDefault);
  return form === 'list' ? option.argParser((item, items: string[] = []) => [...items, item]) : option;
}

function settingSources(flags: Record<string, unknown>): SettingSources {
  const named = new SettingSources(flags, process.env).read(generalSettings).settings;
  const path = named ?? (existsSync(DEFAULT_SETTINGS_FILE) ? DEFAULT_SETTINGS_FILE : undefined);
  const knownNames = ['data', ...COMMANDS.flatMap((command) => Object.keys(command.settings))];
  return new SettingSources(flags, process.env, path === undefined ? undefined : readSettingsFile(path, knownNames));
}
