import type { PageRecord } from '../../common/index.js';
import type { IndexedPage, PageDates } from '../../ranker/index.js';
import type { PageSource, Searcher } from '../config/dependencies.js';
import { HttpError } from '../http/HttpError.js';
import type { Exchange } from '../http/Servlet.js';

export type Viewer = Pick<Exchange, 'links' | 'seesPrivate'>;

export interface ArchivedPage {
  /** Its `url` is the one that opens. */
  page: IndexedPage & PageDates;
  record: PageRecord;
}

/** Gives out stored pages under the rules that every view of them shares. */
export class Archive {
  constructor(
    private readonly searcher: Searcher,
    private readonly pages: PageSource,
  ) {}

  /** The page that a request's `url` names. */
  open(exchange: Exchange): Promise<ArchivedPage> {
    return this.find(exchange.parameters.webUrl('url'), exchange);
  }

  /** A private page is refused in the same words as one that was never crawled. */
  async find(url: string, { links, seesPrivate }: Viewer): Promise<ArchivedPage> {
    const isManual = (await this.searcher.state(seesPrivate))?.isManual ?? false;
    const page = await this.searcher.page(links.stored(url, isManual), seesPrivate);
    if (!page) throw new HttpError(404, 'not_found', 'No page with that URL is in the index.');
    if (page.noarchive) throw new HttpError(403, 'noarchive', 'That page asks that no copy of it be shown.');
    const record = await this.pages.read(page);
    if (!record) throw new HttpError(404, 'not_found', 'That page has changed, and its new copy is not indexed yet.');
    return { page: { ...page, url: links.opening(page.url, page.isManual) }, record };
  }
}
