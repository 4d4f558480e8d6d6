import { seededRandom } from '../harness/figures.js';

export const HOSTS = 1000;
const VOCABULARY = 2_000_000;
const SYLLABLES = [...'bdfghklmnprstvz'].flatMap((consonant) => [...'aeiou'].map((vowel) => consonant + vowel));
const PARAGRAPHS = 8;
const WORDS_IN_PARAGRAPH = 50;
const CHILDREN = 4;
const POPULAR_LINKS = 8;
const SHARE_TO_OTHER_HOSTS = 0.25;

export const hostAddress = (host: number): string => `127.1.${Math.floor(host / 250)}.${(host % 250) + 1}`;

const pathOf = (page: number): string => (page === 0 ? '/' : `/${wordOfRank(page)}.html`);

/** From 0 to `count` - 1, each about as likely as 1 / (rank + 1). */
const zipf = (random: () => number, count: number): number => Math.floor((count + 1) ** random()) - 1;

/** Common words are short, as in a real language. */
export function wordOfRank(rank: number): string {
  const syllable = SYLLABLES[rank % SYLLABLES.length];
  return rank < SYLLABLES.length ? syllable : wordOfRank(Math.floor(rank / SYLLABLES.length) - 1) + syllable;
}

/** A web of equal sites. Each is a tree, so that all its pages can be reached, with more links by a power law. */
export class GeneratedPages {
  private readonly pageByPath = new Map<string, number>();
  private readonly commonWords = Array.from({ length: 100_000 }, (_, rank) => wordOfRank(rank));

  constructor(
    private readonly pagesPerHost: number,
    private readonly port: number,
  ) {
    for (let page = 0; page < pagesPerHost; page++) this.pageByPath.set(pathOf(page), page);
  }

  html(host: number, path: string): string | undefined {
    const page = this.pageByPath.get(path);
    if (page === undefined) return undefined;
    const random = seededRandom(Math.imul(page * HOSTS + host, 0x9e3779b1));
    const words = (count: number): string => {
      let text = '';
      for (let i = 0; i < count; i++) {
        const rank = zipf(random, VOCABULARY);
        text += `${this.commonWords[rank] ?? wordOfRank(rank)} `;
      }
      return text;
    };
    const link = (href: string): string => `<li><a href="${href}">${words(3)}</a>`;
    let html = `<!doctype html><html lang="en"><title>${words(5)}</title><nav><a href="/">Home</a></nav><h1>${words(4)}</h1>`;
    for (let i = 0; i < PARAGRAPHS; i++)
      html += `${i % 4 === 2 ? `<h2>${words(3)}</h2>` : ''}<p>${words(WORDS_IN_PARAGRAPH)}</p>`;
    html += '<ul>';
    for (let child = page * CHILDREN + 1; child <= (page + 1) * CHILDREN && child < this.pagesPerHost; child++)
      html += link(pathOf(child));
    for (let i = 0; i < POPULAR_LINKS; i++) {
      const origin = random() < SHARE_TO_OTHER_HOSTS ? `http://${hostAddress(zipf(random, HOSTS))}:${this.port}` : '';
      html += link(origin + pathOf(zipf(random, this.pagesPerHost)));
    }
    return `${html}</ul>`;
  }
}
