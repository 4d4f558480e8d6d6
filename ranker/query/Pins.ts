import { cleanPageUrl, parseWebUrl, urlKey } from '../../common/index.js';
import { isPlain } from './itemMatches.js';
import { type ParsedQuery, parseQuery } from './parseQuery.js';

/** The key of the page at a web address. Undefined for any other text. */
export function keyOfUrl(text: string): string | undefined {
  const url = parseWebUrl(text.trim());
  return url && urlKey(cleanPageUrl(url));
}

/** The pages that an owner puts first for certain queries. */
export class Pins {
  private readonly keysByQuery = new Map<string, string[]>();

  constructor(urlsByQuery: Readonly<Record<string, readonly string[]>> = {}) {
    for (const [text, urls] of Object.entries(urlsByQuery)) {
      const query = wordingOf(parseQuery(text, () => true));
      const keys = urls.flatMap((url) => keyOfUrl(url) ?? []);
      if (query !== '') this.keysByQuery.set(query, [...(this.keysByQuery.get(query) ?? []), ...keys]);
    }
  }

  /** URL keys, in the owner's order. Case, accents, punctuation and filters make no difference. */
  keysFor(query: ParsedQuery): string[] {
    return (this.keysByQuery.size > 0 && this.keysByQuery.get(wordingOf(query))) || [];
  }
}

function wordingOf({ clauses }: ParsedQuery): string {
  const items = clauses.flat().filter(({ filter }) => !filter);
  return items.flatMap((item) => item.words.map(({ form }) => (isPlain(item) ? form : `"${form}`))).join(' ');
}
