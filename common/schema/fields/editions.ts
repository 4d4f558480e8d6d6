/** What tells the versions, translations and copies of a page apart, and ties them together. */
import { unescape } from 'node:querystring';
import { hashText } from '../../analysis/hashing.js';
import { TITLE_DIVIDER } from '../../document/Document.js';
import { targetOf, urlKey } from '../../platform/urls/normalise.js';
import { continuationOf } from '../../platform/urls/structure/listings.js';
import { renderingOf } from '../../platform/urls/structure/renderings.js';
import { withoutLanguage } from '../../platform/urls/structure/translations.js';
import { VERSION_RANKS, versionOf } from '../../platform/urls/structure/versions.js';
import type { FieldSource, KeywordField, NumberField } from '../Field.js';

const MOST_PARAMETERS = 7;

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]+/gu, '');
const keyOf = (url?: string): number | undefined => (url === undefined ? undefined : hashText(urlKey(url)));

/** `2.1.3` passes its own name, and `v2`, `v2.1` and `v2.1.3`. */
const versionField: KeywordField = {
  kind: 'keyword',
  name: 'version',
  values({ header }) {
    const version = versionOf(header.url);
    return version && [version.name];
  },
  matchedBy(name) {
    const parts = (/^\d+$/.test(name) ? `${name}.0` : name).split('.');
    return [name, ...parts.map((_, last) => `v${parts.slice(0, last + 1).join('.')}`)];
  },
};

const canonicalField: NumberField = {
  kind: 'number',
  name: 'canonicalKey',
  value: ({ document }) => keyOf(document.keywords.canonical?.[0]),
};

/** Pages that name each other as translations share it. */
const translationField: NumberField = {
  kind: 'number',
  name: 'translationKey',
  value: ({ document }) => keyOf(document.keywords.firstTranslation?.[0]),
};

/** Of the pages of one duplicate group that match a query, the lowest is shown. */
const precedenceField: NumberField = { kind: 'number', name: 'precedence', value: precedenceOf };

/** Each flaw outweighs all those after it. */
function precedenceOf({ header: { url }, document }: FieldSource): number {
  const { title, language, type, keywords } = document;
  const canonical = keywords.canonical?.[0];
  const isMarked = withoutLanguage(url, language) !== undefined;
  const flaws: [value: number | boolean, values: number][] = [
    [renderingOf(url) !== undefined, 2],
    // The site's own language has no mark in its addresses. Failing that, English is the likeliest to be understood.
    [isMarked, 2],
    [(isMarked || keywords.firstTranslation !== undefined) && !/^en\b/.test(language), 2],
    [versionOf(url)?.rank ?? 0, VERSION_RANKS],
    [canonical !== undefined && urlKey(canonical) !== urlKey(url), 2],
    [continuationOf(url) !== undefined, 2],
    [type !== 'html', 2],
    [Math.min(url.split(/[?&]/).length - 1, MOST_PARAMETERS), MOST_PARAMETERS + 1],
    // A wiki serves a page under each of its redirects too, but only one address spells its title.
    [!lettersOf(unescape(targetOf(url))).includes(lettersOf(title.split(TITLE_DIVIDER, 1)[0])), 2],
  ];
  return flaws.reduce((sum, [value, values]) => sum * values + Number(value), 0);
}

export const editionFields = [versionField, canonicalField, translationField, precedenceField];
