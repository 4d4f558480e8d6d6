/** Picks what the indexer and the ranker need out of the owner's settings. Logins stay behind. */
import {
  type ContentSelectors,
  fieldSettings,
  indexSettings,
  perSiteSettings,
  ruleSettings,
  searchSettings,
  selectorsIn,
  type SettingSources,
  sitesByHost,
} from '../../common/index.js';
import type { SearchSettings } from '../../ranker/index.js';

export function readSelectors(settings: SettingSources): ContentSelectors {
  const { sites, ...general } = settings.read({ ...indexSettings, ...fieldSettings, ...perSiteSettings });
  const chosen = [...sitesByHost(sites)].flatMap(([host, { keep, drop }]) =>
    (keep ?? drop) ? [[host, { keep, drop }] as const] : [],
  );
  return selectorsIn({ ...general, byHost: Object.fromEntries(chosen) });
}

export function readSearchSettings(settings: SettingSources): SearchSettings {
  const { sites, fields, ...general } = settings.read({
    ...searchSettings,
    ...ruleSettings,
    ...fieldSettings,
    ...perSiteSettings,
  });
  const named = [...sitesByHost(sites)].flatMap(([host, { name }]) => (name ? [[host, name] as const] : []));
  return { ...general, fieldNames: Object.keys(fields), siteNames: Object.fromEntries(named) };
}
