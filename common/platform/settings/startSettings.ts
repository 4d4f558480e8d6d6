import * as v from 'valibot';
import { optionalSetting, switchSetting } from './definition.js';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3600_000, d: 86_400_000 };
const MESSAGE = 'must be a time from 1s to 24d, such as 30m, 24h or 7d';

/** In milliseconds. Node's timers end at about 24 days. */
const duration = v.pipe(
  v.string(MESSAGE),
  v.trim(),
  v.toLowerCase(),
  v.regex(/^\d+(?:\.\d+)? ?[smhd]$/, MESSAGE),
  v.transform((text) => parseFloat(text) * UNIT_MS[text.slice(-1)]),
  v.check((ms) => ms >= UNIT_MS.s && ms <= 24 * UNIT_MS.d, MESSAGE),
);

/** What `start` takes beside the settings of crawl, index and serve. */
export const startSettings = {
  memory: switchSetting('keep everything in memory, and write no file'),
  every: optionalSetting('TIME', duration, 'refresh the crawl this often, such as 24h'),
  quickEvery: optionalSetting('TIME', duration, 'run a quick refresh this often between those, such as 15m'),
};
