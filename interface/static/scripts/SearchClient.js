const RESULTS_SHOWN = 5;
const COMPLETIONS_TRIED = 20;

/** The widget's view of the server. It sends no cookie, so it sees only what is public. */
export class SearchClient {
  #root;
  #filters;

  constructor(root, filters) {
    this.#root = root;
    this.#filters = Object.fromEntries(Object.entries(filters).filter(([, value]) => value));
  }

  pageFor(text) {
    return this.#address('searchPage.html', { q: text });
  }

  /** The last word may be half typed, so it is completed unless some page has it as it is. */
  async searchAsTyped(text, signal) {
    const { completions } = await this.#get('api/complete', { q: text, size: COMPLETIONS_TRIED }, signal);
    const isWhole = completions.some((completion) => completion.toLowerCase() === text.toLowerCase());
    const q = isWhole ? text : (completions[0] ?? text);
    return this.#get('api/search', { q, size: RESULTS_SHOWN, group: false, count: false }, signal);
  }

  #address(path, query) {
    return new URL(`${path}?${new URLSearchParams({ ...query, ...this.#filters })}`, this.#root).href;
  }

  async #get(path, query, signal) {
    const response = await fetch(this.#address(path, query), {
      signal,
      credentials: 'omit',
      referrerPolicy: 'no-referrer',
    });
    const body = await response.json();
    if (!response.ok) throw new Error(body.error.message);
    return body;
  }
}
