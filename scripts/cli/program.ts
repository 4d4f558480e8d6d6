import { existsSync } from 'node:fs';
import { Command, Option } from 'commander';
import {
  Cluster,
  clusterSettings,
  DataFolder,
  DEFAULT_SETTINGS_FILE,
  flagName,
  generalSettings,
  InputError,
  readClusterSettings,
  readSettingsFile,
  type Setting,
  SettingSources,
  VERSION,
} from '../../common/index.js';
import type { Setup } from '../app/Setup.js';
import type { CommandModule } from './CommandContext.js';
import { COMMANDS } from './commandTable.js';
import { stopSignal, stopSignalWithLimit } from './stopSignal.js';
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
    for (const [settingName, setting] of Object.entries<Setting>(clusterSettings))
      command.addOption(optionFor(settingName, setting).helpGroup('On a cluster:'));
    command.action(async () => {
      const sources = settingSources(command.opts());
      const data = new DataFolder(sources.read(generalSettings).data);
      const module = (await import(`./commands/${name}Command.js`)) as CommandModule;
      const setup = await setupFor(sources, data, (notice) => terminal.log(notice));
      if (setup.cluster && name !== 'migrate' && sources.overridesFile('data'))
        throw new InputError('--data names a folder, but the settings name a cluster. Leave out one of the two.');
      const giveUp = (): void => terminal.log('Stopped without waiting longer for the services. Nothing is lost.');
      const stop = setup.cluster ? () => stopSignalWithLimit(giveUp) : stopSignal;
      try {
        await module.run({ operands: command.args, settings: sources, data, setup, terminal, stopSignal: stop });
      } finally {
        await setup.close();
      }
    });
  }
  return program;
}

async function setupFor(sources: SettingSources, data: DataFolder, notify: (notice: string) => void): Promise<Setup> {
  const settings = readClusterSettings(sources);
  if (!settings) return new (await import('../app/FolderSetup.js')).FolderSetup(data, notify);
  return new (await import('../app/ClusterSetup.js')).ClusterSetup(new Cluster(settings), notify);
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
  const knownNames = [
    'data',
    ...Object.keys(clusterSettings),
    ...COMMANDS.flatMap((command) => Object.keys(command.settings)),
  ];
  return new SettingSources(flags, process.env, path === undefined ? undefined : readSettingsFile(path, knownNames));
}
