import type { Operations } from '../../../common/index.js';
import type { Searcher } from '../../config/dependencies.js';
import type { Exchange, Servlet } from '../../http/Servlet.js';
import { toldOutcome } from '../../operating/actions.js';
import { inPlainWords } from '../../operating/inPlainWords.js';
import type { Views } from '../../presentation/Views.js';

/** Pins, synonyms and judged queries. With `q` the forms are filled in, and offer that query's results. */
export class TuningPageServlet implements Servlet {
  readonly path = '/tuning.html';
  readonly audience = 'operator';

  constructor(
    private readonly operations: Operations,
    private readonly searcher: Searcher,
    private readonly views: Views,
  ) {}

  async serve(exchange: Exchange): Promise<void> {
    const query = exchange.parameters.text('q') ?? '';
    const edits = await inPlainWords(this.operations.edits());
    const found =
      query === ''
        ? undefined
        : await this.searcher.search({ query, seesPrivate: true, snippets: false }).catch(() => undefined);
    const offers =
      found?.results.map(({ url, title }) => ({ url: exchange.links.opening(url, found.isManual), title })) ?? [];
    this.views.send(exchange, 'tuning', { ...edits, query, offers, done: toldOutcome(exchange.parameters) });
  }
}
