import { decodeDocument } from '../../../common/index.js';
import type { Archive } from '../../cache/Archive.js';
import type { SearchQueue } from '../../http/SearchQueue.js';
import type { Servlet, Exchange } from '../../http/Servlet.js';

export class StoredPageServlet implements Servlet {
  readonly path = '/api/page';
  readonly audience = 'searchers';
  readonly isCrossOrigin = true;

  constructor(
    private readonly archive: Archive,
    private readonly queue: SearchQueue,
  ) {}

  async serve(exchange: Exchange): Promise<void> {
    exchange.http.body = await this.queue.run(async () => {
      const { page, record } = await this.archive.open(exchange);
      const { url, title, description, host, language, fetchedAt, date, modified } = page;
      const { text } = decodeDocument(record.parsed).blocks;
      return { url, title, description, host, language, fetchedAt, date, modified, private: page.private, text };
    });
  }
}
