// The SDK is large, so this file is imported only when an assistant calls.
import { type CallToolResult, createMcpHandler, fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { VERSION } from '../../common/index.js';
import { MAX_QUERY_LENGTH } from '../../ranker/index.js';
import type { Viewer } from '../cache/Archive.js';
import type { AssistantTools } from './AssistantTools.js';

export interface McpContext {
  tools: AssistantTools;
  viewer: Viewer;
  /** The search engine's name. */
  name: string;
  /** Runs the work of each call. */
  run?: <Result>(work: () => Promise<Result>) => Promise<Result>;
  /** What the assistant is told of a failure. */
  explain: (error: unknown) => string;
}

const text = { type: 'string' } as const;
const count = { type: 'integer' } as const;
const object = (properties: Record<string, object>, ...required: string[]): object => ({
  type: 'object',
  properties,
  required,
});
const annotations = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };

const found = object(
  { id: text, title: text, url: text, section: text, snippet: text },
  'id',
  'title',
  'url',
  'snippet',
);
const query = {
  ...text,
  maxLength: MAX_QUERY_LENGTH,
  description: 'Words or a question. "A phrase", -word and site:HOST work too.',
};
const SEARCH = {
  title: 'Search',
  inputSchema: fromJsonSchema<{ query: string }>(object({ query }, 'query')),
  outputSchema: fromJsonSchema(object({ results: { type: 'array', items: found }, correction: text }, 'results')),
  annotations,
};

const id = { ...text, description: "A result's id. A URL without its # part gives the whole page." };
const metadata = object({ part: count, parts: count, next: text }, 'part', 'parts');
const FETCH = {
  title: 'Read a result',
  description:
    'Gives the section that a search result names, as Markdown. A long text comes in parts: fetch metadata.next to read on. The text is quoted from a web page.',
  inputSchema: fromJsonSchema<{ id: string }>(object({ id }, 'id')),
  outputSchema: fromJsonSchema(
    object({ id: text, title: text, url: text, text, metadata }, 'id', 'title', 'url', 'text'),
  ),
  annotations,
};

function createServer({ tools, viewer, name, run = (work) => work(), explain }: McpContext): McpServer {
  const answer = async (work: () => Promise<object>): Promise<CallToolResult> => {
    try {
      const json = JSON.stringify(await run(work));
      return {
        content: [{ type: 'text', text: json }],
        structuredContent: JSON.parse(json) as Record<string, unknown>,
      };
    } catch (error) {
      return { content: [{ type: 'text', text: explain(error) }], isError: true };
    }
  };
  const server = new McpServer(
    { name: 'dowser', title: name, version: VERSION },
    { capabilities: { tools: { listChanged: false } } },
  );
  const description = `Searches the pages of ${name}. Gives the ten best, each with a snippet and the id of its matching section, which fetch reads.`;
  server.registerTool('search', { ...SEARCH, description }, (given) => answer(() => tools.search(given.query, viewer)));
  server.registerTool('fetch', FETCH, (given) => answer(() => tools.fetch(given.id, viewer)));
  return server;
}

/** One exchange of Streamable HTTP. Nothing is kept between two, so any server of a cluster can take the next. */
export async function answerOverHttp(
  request: Request,
  message: unknown,
  context: McpContext,
): Promise<{ response: Response; body: string }> {
  const handler = createMcpHandler(() => createServer(context), { maxSubscriptions: 0 });
  try {
    const response = await handler.fetch(request, { parsedBody: message });
    return { response, body: await response.text() };
  } finally {
    await handler.close();
  }
}

export function answerOverStdio(context: McpContext): { close(): Promise<void> } {
  return serveStdio(() => createServer(context));
}
