import { statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import {
  crawlSettings,
  fieldSettings,
  indexSettings,
  InputError,
  pageLimitSettings,
  searchSettings,
  type SettingGroup,
  type SettingSources,
} from '../../common/index.js';

/** An editor may empty the file before it writes it. */
const SETTLE_MS = 300;
const TAKE_EFFECT: SettingGroup = {
  ...searchSettings,
  ...crawlSettings,
  ...pageLimitSettings,
  ...indexSettings,
  ...fieldSettings,
};

/** Where a command's settings come from. */
export interface SettingsOrigin {
  /** The settings file, which need not exist yet. */
  path: string;
  /** All that the command takes. */
  group: SettingGroup;
  /** Unless it is set, every change needs a restart. */
  followsSettings?: boolean;
  load(): SettingSources;
}

/** Follows the settings file. While that is broken or gone, the last good settings stay in force. */
export class LiveSettings {
  /** What is wrong with the file. */
  problem?: string;
  /** The changed settings that only a new start reads. */
  needRestart: string[] = [];
  private readonly first: SettingSources;
  private previous?: SettingSources;
  private stamp?: string;

  constructor(
    public current: SettingSources,
    private readonly origin?: SettingsOrigin,
    private readonly notify?: (notice: string) => void,
  ) {
    this.first = current;
    this.stamp = origin && stateOf(origin.path).stamp;
  }

  /** Cheap enough to call every second. */
  refresh(): SettingSources {
    const { origin } = this;
    const { stamp, isSettled } = origin ? stateOf(origin.path) : { stamp: undefined, isSettled: false };
    if (!origin || !isSettled || stamp === this.stamp) return this.current;
    this.stamp = stamp;
    try {
      if (stamp === undefined) throw new InputError(`${origin.path} is gone.`);
      this.adopt(origin.load(), origin);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.complain(error);
    }
    return this.current;
  }

  /** The settings have been used, and so are never taken back. */
  approve(used: SettingSources): void {
    if (used === this.current) this.previous = undefined;
  }

  /** For a fault that shows only when the new settings are used. False if there are none to go back to. */
  revert(error: InputError): boolean {
    if (!this.previous) return false;
    [this.current, this.previous] = [this.previous, undefined];
    this.complain(error);
    return true;
  }

  private adopt(sources: SettingSources, { path, group, followsSettings }: SettingsOrigin): void {
    const [first, now] = [this.first.read(group), sources.read(group)];
    [this.previous, this.current, this.problem] = [this.current, sources, undefined];
    this.needRestart = Object.keys(group).filter(
      (name) => !(followsSettings && name in TAKE_EFFECT) && !isDeepStrictEqual(first[name], now[name]),
    );
    const rest = this.needRestart.length > 0 ? ` These need a restart: ${this.needRestart.join(', ')}.` : '';
    this.notify?.(`${path} has changed, and was read again.${rest}`);
  }

  private complain({ message }: InputError): void {
    this.problem = `${message} The last good settings stay in force.`;
    this.notify?.(this.problem);
  }
}

function stateOf(path: string): { stamp?: string; isSettled: boolean } {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return { stamp: `${ino} ${size} ${ctimeMs}`, isSettled: Math.abs(Date.now() - mtimeMs) > SETTLE_MS };
  } catch {
    return { isSettled: true };
  }
}
