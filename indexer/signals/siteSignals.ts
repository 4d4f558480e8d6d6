import { currencySignal } from './currencySignal.js';
import type { SiteSignal } from './SiteSignal.js';

/** The signals that every index holds beside PageRank, link text and duplicate groups. A new one is a line here. */
export const SITE_SIGNALS: SiteSignal[] = [currencySignal];

/** A page's values, by the name of the signal. */
export type SignalValues = Record<string, number>;

/** Changes when a signal comes, goes or is revised. */
export const signalsFingerprint = (): string => SITE_SIGNALS.map(({ name, version }) => `${name} ${version}`).join();

/** Every signal's value for a page, from what an index has stored. */
export function signalValues(storedValueOf: (name: string) => number | undefined): SignalValues {
  return Object.fromEntries(SITE_SIGNALS.map(({ name, fallback }) => [name, storedValueOf(name) ?? fallback]));
}

/** Just the values that need storing, or undefined if none does. */
export function withoutFallbacks(valueOf: (name: string) => number | undefined): SignalValues | undefined {
  const values = SITE_SIGNALS.flatMap(({ name, fallback }) => {
    const value = valueOf(name) ?? fallback;
    return value === fallback ? [] : [[name, value] as const];
  });
  return values.length > 0 ? Object.fromEntries(values) : undefined;
}
