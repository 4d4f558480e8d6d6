const RESULTS_SHOWN = 5;
const COMPLETIONS_TRIED = 20;
const PATIENCE_MS = 8000;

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
  async finish(text, signal) {
    const { completions } = await this.#get('api/complete', { q: text, size: COMPLETIONS_TRIED }, signal);
    const isWhole = completions.some((completion) => completion.toLowerCase() === text.toLowerCase());
    return isWhole ? text : (completions[0] ?? text);
  }

  async searchAsTyped(text, signal) {
    const q = await this.finish(text, signal);
    return this.#get('api/search', { q, size: RESULTS_SHOWN, group: false, count: false }, signal);
  }

  /**
   * Whether the search page may work although a call failed with this error. A browser does not tell a server that is
   * down from one that does not allow this origin, but any origin may load the widget itself.
   */
  async isUpDespite({ status, name }) {
    if (status !== undefined) return status < 500;
    if (name === 'TimeoutError') return false;
    const response = await this.#fetch(new URL('widget.js', this.#root), { cache: 'no-store' }).catch(() => undefined);
    return response?.ok ?? false;
  }

  #address(path, query) {
    return new URL(`${path}?${new URLSearchParams({ ...query, ...this.#filters })}`, this.#root).href;
  }

  async #get(path, query, signal) {
    const response = await this.#fetch(this.#address(path, query), { signal });
    const body = await response.json();
    if (!response.ok) throw Object.assign(new Error(body.error.message), { status: response.status });
    return body;
  }

  #fetch(url, { signal, cache }) {
    const limits = [AbortSignal.timeout(PATIENCE_MS), ...(signal ? [signal] : [])];
    return fetch(url, { signal: AbortSignal.any(limits), cache, credentials: 'omit', referrerPolicy: 'no-referrer' });
  }
}
