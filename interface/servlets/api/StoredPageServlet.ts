import { decodeDocument, sectionOf, toMarkdown } from '../../../common/index.js';
import type { Archive } from '../../cache/Archive.js';
import { storedBlocks } from '../../cache/storedBlocks.js';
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
    const format = exchange.parameters.oneOf('format', ['text', 'markdown']);
    const fragment = new URL(exchange.parameters.webUrl('url')).hash.slice(1);
    exchange.http.body = await this.queue.run(async () => {
      const { page, record } = await this.archive.open(exchange);
      const { url, title, description, host, language, fetchedAt, date, modified } = page;
      const text =
        format === 'markdown'
          ? toMarkdown(sectionOf(await storedBlocks(record), fragment))
          : decodeDocument(record.parsed).blocks.text;
      return {
        url,
        type: record.header.type ?? 'html',
        title,
        description,
        host,
        language,
        fetchedAt,
        date,
        modified,
        private: page.private,
        text,
      };
    });
  }
}
