import { existsSync } from 'node:fs';
import { Command, Option } from 'commander';
import {
  clusterSettings,
  DEFAULT_SETTINGS_FILE,
  flagName,
  generalSettings,
  InputError,
  readSettingsFile,
  type Setting,
  SettingSources,
  startSettings,
  VERSION,
} from '../../common/index.js';
import { Application } from '../app/Application.js';
import type { CommandModule } from './CommandContext.js';
import { COMMANDS } from './commandTable.js';
import { showingProgress } from './indexing.js';
import { stopSignal, stopSignalWithLimit } from './stopSignal.js';
import type { Terminal } from './Terminal.js';

const SETTINGS_CHECK_MS = 1000;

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
  for (const { name, operands, summary, settings, followsSettings } of COMMANDS) {
    const command = program.command(name).description(summary);
    if (operands) command.argument(operands);

    for (const [settingName, setting] of Object.entries<Setting>({ ...settings, ...generalSettings })) {
      if (setting.form !== 'file') command.addOption(optionFor(settingName, setting));
      if (setting.negation) command.option(flagName(settingName).replace('--', '--no-'), setting.negation);
    }
    for (const [settingName, setting] of Object.entries<Setting>(clusterSettings))
      command.addOption(optionFor(settingName, setting).helpGroup('On a cluster:'));
    command.action(async () => {
      const sources = settingSources(command.opts());
      const module = (await import(`./commands/${name}Command.js`)) as CommandModule;
      const application = new Application(sources, {
        memory: 'memory' in settings && sources.read(startSettings).memory,
        settingsOrigin: {
          path: sources.read(generalSettings).settings ?? DEFAULT_SETTINGS_FILE,
          group: { ...settings, ...generalSettings, ...clusterSettings },
          followsSettings,
          load: () => settingSources(command.opts()),
        },
        notify: (notice) => terminal.log(notice),
        watchIndexer: (indexer) => showingProgress(indexer, terminal),
      });
      // So that the terminal tells of a broken file, or of a restart that is needed, at once.
      setInterval(() => application.liveSettings.refresh(), SETTINGS_CHECK_MS).unref();
      const { data, setup } = application;
      if (setup.cluster && name !== 'migrate' && sources.overridesFile('data'))
        throw new InputError('--data names a folder, but the settings name a cluster. Leave out one of the two.');
      const giveUp = (): void => terminal.log('Stopped without waiting longer for the services. Nothing is lost.');
      const stop = setup.cluster ? () => stopSignalWithLimit(giveUp) : stopSignal;
      try {
        await module.run({
          operands: command.args,
          application,
          settings: sources,
          data,
          setup,
          terminal,
          stopSignal: stop,
        });
      } finally {
        await application.close();
      }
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
  const knownNames = [
    'data',
    ...Object.keys(clusterSettings),
    ...COMMANDS.flatMap((command) => Object.keys(command.settings)),
  ];
  return new SettingSources(flags, process.env, path === undefined ? undefined : readSettingsFile(path, knownNames));
}
