import type { Context } from 'koa';
import type { Links } from './Links.js';
import type { Parameters } from './Parameters.js';

/** One request that has been let in. */
export interface Exchange {
  http: Context;
  parameters: Parameters;
  /** The named parts of the servlet's path. */
  pathParts: Record<string, string>;
  links: Links;
  /** Pages that were fetched with a login may be shown. */
  seesPrivate: boolean;
}

/** `anyone` holds even when a token is required, so it is for what tells nothing of the pages. */
export type Audience = 'anyone' | 'searchers' | 'operator';

/** Answers one route. It fails by throwing, and leaves the reply to the error boundary. */
export interface Servlet {
  readonly path: string;
  /** Default: GET, and HEAD with it. */
  readonly method?: 'POST';
  readonly audience: Audience;
  /** Scripts on the allowed origins may read its answers. */
  readonly isCrossOrigin?: boolean;
  serve(exchange: Exchange): Promise<void> | void;
}
