import type { DataFolder, SettingSources } from '../../common/index.js';
import type { Application } from '../app/Application.js';
import type { Setup } from '../app/Setup.js';
import type { Terminal } from './Terminal.js';

export interface CommandContext {
  operands: string[];
  application: Application;
  /** The application's, as are `data` and `setup`. */
  settings: SettingSources;
  /** The folder given by --data. */
  data: DataFolder;
  /** That folder or, with service URLs, the cluster. Commands that only read use its `current()`. */
  setup: Setup;
  terminal: Terminal;
  /** From this call on, Ctrl-C and SIGTERM abort the signal instead of ending the process; a later Ctrl-C ends it. */
  stopSignal: () => AbortSignal;
}

/** A command fails by throwing. A DowserError's message is shown as it is. */
export interface CommandModule {
  run(context: CommandContext): Promise<void> | void;
}
