import type { Exchange, Servlet } from '../../http/Servlet.js';
import { sendCsv } from '../../operating/csv.js';
import { filterOf, LIST_TITLES, pageOf, type UrlLists } from '../../operating/UrlLists.js';
import type { Views } from '../../presentation/Views.js';

/** The URLs behind a count: a page with `views`, and else JSON or CSV. */
export class UrlListServlet implements Servlet {
  readonly audience = 'operator';

  constructor(
    readonly path: string,
    private readonly lists: UrlLists,
    private readonly views?: Views,
  ) {}

  async serve(exchange: Exchange): Promise<void> {
    const { http, parameters } = exchange;
    const [filter, format] = [filterOf(parameters), parameters.oneOf('format', ['json', 'csv'])];
    const urls = await this.lists.urls(filter);
    if (format === 'csv') {
      const rows = urls.map(({ url, status, detail = '', from = '' }) => [url, status, detail, from]);
      return sendCsv(http, 'urls.csv', [['URL', 'Status', 'Detail', 'Found on'], ...rows]);
    }
    const listing = pageOf(urls, parameters);
    if (this.views)
      this.views.send(exchange, 'urls', {
        listing,
        filter,
        title: filter.status ? LIST_TITLES[filter.status] : 'URLs',
      });
    else http.body = listing;
  }
}
