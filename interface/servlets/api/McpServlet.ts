import type { AssistantTools } from '../../assistants/AssistantTools.js';
import type { Logger } from '../../config/dependencies.js';
import type { Options } from '../../config/options.js';
import { HttpError } from '../../http/HttpError.js';
import { readJson } from '../../http/readBody.js';
import { refusalFor } from '../../http/refusals.js';
import type { SearchQueue } from '../../http/SearchQueue.js';
import type { Exchange, Servlet } from '../../http/Servlet.js';

/** The Model Context Protocol over Streamable HTTP, with no sessions. */
export class McpServlet implements Servlet {
  readonly path = '/mcp';
  readonly method = 'POST';
  readonly audience = 'searchers';

  constructor(
    private readonly tools: AssistantTools,
    private readonly queue: SearchQueue,
    private readonly logger: Logger,
    private readonly options: Pick<Options, 'name' | 'allowOrigin'>,
  ) {}

  async serve(exchange: Exchange): Promise<void> {
    const { http, links } = exchange;
    const origin = http.get('origin');
    if (origin && ![links.origin, ...this.options.allowOrigin].some((allowed) => allowed === '*' || allowed === origin))
      throw new HttpError(403, 'forged_request', 'Pages of that origin may not call this. See --allow-origin.');
    const message = await readJson(http);
    const headers = Object.entries(http.headers).filter(([name]) => /^(?:accept|content-type|mcp-.*)$/.test(name));
    const request = new Request(links.absolute(this.path), {
      method: 'POST',
      headers: headers.map(([name, value]): [string, string] => [name, String(value)]),
    });
    let refusal: HttpError | undefined;
    const { answerOverHttp } = await import('../../assistants/mcpServer.js');
    const { response, body } = await answerOverHttp(request, message, {
      tools: this.tools,
      viewer: exchange,
      name: this.options.name,
      run: (work) => this.queue.run(work),
      explain: (error) => (refusal = refusalFor(error, this.logger)).message,
    });
    // Clients and load balancers back off on the status, which a tool's error does not have.
    if (refusal?.code === 'overloaded') throw refusal;
    http.body = body;
    http.status = response.status;
    http.type = response.headers.get('content-type') ?? '';
  }
}
