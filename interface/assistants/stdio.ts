import { MANUAL_URL } from '../../common/index.js';
import type { AppDependencies } from '../config/dependencies.js';
import { HttpError } from '../http/HttpError.js';
import { Links } from '../http/Links.js';
import { AssistantTools } from './AssistantTools.js';

/** Speaks MCP on standard input and output. Whoever starts it can read the data, so it shows private pages too. */
export async function serveAssistant(
  { searcher, pages }: Pick<AppDependencies, 'searcher' | 'pages'>,
  name: string,
  describeFailure: (error: unknown) => string,
): Promise<{ close(): Promise<void> }> {
  return (await import('./mcpServer.js')).answerOverStdio({
    tools: new AssistantTools(searcher, pages),
    viewer: { links: new Links(new URL(MANUAL_URL).origin, ''), seesPrivate: true },
    name,
    explain: (error) => (error instanceof HttpError ? error.message : describeFailure(error)),
  });
}
