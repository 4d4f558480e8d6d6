import type { Operations } from '../../../common/index.js';
import type { Exchange, Servlet } from '../../http/Servlet.js';
import { inPlainWords } from '../../operating/inPlainWords.js';

/** The judged queries, as the file that `eval` reads. */
export class JudgedQueriesServlet implements Servlet {
  readonly path = '/api/judged.jsonl';
  readonly audience = 'operator';

  constructor(private readonly operations: Operations) {}

  async serve({ http }: Exchange): Promise<void> {
    const pagesByQuery = new Map<string, string[]>();
    for (const { query, url } of (await inPlainWords(this.operations.edits())).own.judged)
      pagesByQuery.set(query, [...(pagesByQuery.get(query) ?? []), url]);
    http.attachment('judged.jsonl');
    http.body = [...pagesByQuery].map(([query, pages]) => `${JSON.stringify({ query, pages })}\n`).join('');
    http.type = 'application/jsonl';
  }
}
