import { availableParallelism } from 'node:os';
import { numberBetween, optionalSetting, setting, someText, switchSetting } from './definition.js';
import { DEFAULT_SETTINGS_FILE } from './settingsFile.js';

/** Every command takes these. */
export const generalSettings = {
  data: setting('DIR', someText, './data', 'the folder that holds the crawl and the index'),
  settings: optionalSetting('FILE', someText, `the settings file (default: ${DEFAULT_SETTINGS_FILE}, if there is one)`),
};

export const reportSettings = {
  json: switchSetting('print the result as one JSON value'),
};

export const threadSettings = {
  threads: setting('N', numberBetween(1, 256, true), Math.min(availableParallelism(), 8), 'worker threads'),
};
