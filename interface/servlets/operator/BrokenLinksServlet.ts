import type { Exchange, Servlet } from '../../http/Servlet.js';
import { sendCsv } from '../../operating/csv.js';
import { pageOf, type UrlLists } from '../../operating/UrlLists.js';
import type { Views } from '../../presentation/Views.js';

/** A page with `views`, and else JSON or CSV. */
export class BrokenLinksServlet implements Servlet {
  readonly audience = 'operator';

  constructor(
    readonly path: string,
    private readonly lists: UrlLists,
    private readonly views?: Views,
  ) {}

  async serve(exchange: Exchange): Promise<void> {
    const { http, parameters } = exchange;
    const format = parameters.oneOf('format', ['json', 'csv']);
    const broken = await this.lists.brokenLinks();
    if (format === 'csv') {
      const rows = broken.flatMap(({ url, problem, pages }) =>
        pages.map((page) => [url, problem, page.url, page.text]),
      );
      return sendCsv(http, 'broken-links.csv', [['Link', 'Problem', 'On page', 'Link text'], ...rows]);
    }
    const listing = pageOf(broken, parameters);
    if (this.views) this.views.send(exchange, 'brokenLinks', { listing });
    else http.body = listing;
  }
}
