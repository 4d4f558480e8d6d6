import type { Context } from 'koa';
import { pino } from 'pino';
import type { Logger } from '../config/dependencies.js';

/** Writes one JSON object a line: failures always, and requests if asked. */
export function createLogger(writeLine: (line: string) => void, logsRequests = false): Logger {
  const options = {
    level: logsRequests ? 'info' : 'error',
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level: string) => ({ level }) },
  };
  return pino(options, { write: (line) => writeLine(line.trimEnd()) });
}

/** Names the route and never the address, which may hold a query or a token. */
export class RequestLog {
  constructor(
    private readonly logger: Logger,
    private readonly logsQueries: boolean,
  ) {}

  record(http: Context, route: string, tookMs: number): void {
    const query = this.logsQueries ? (new URLSearchParams(http.querystring).get('q') ?? undefined) : undefined;
    const { method, status } = http;
    this.logger.info({ method, route, status, ms: Math.round(tookMs * 10) / 10, query }, 'request');
  }
}
