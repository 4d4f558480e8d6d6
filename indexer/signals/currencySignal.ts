import { Currency } from './copies/versions.js';
import type { SiteSignal } from './SiteSignal.js';

/** Whether a page belongs to the current version of a manual, to another, or to no manual with versions. */
export const currencySignal: SiteSignal = {
  name: 'currency',
  version: 1,
  fallback: Currency.unversioned,
  compute: async (site) => (await site.copies()).currencies,
};
