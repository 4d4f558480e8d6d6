import type { Context } from 'koa';
import Router from 'koa-router';
import type { CrossOrigin } from '../access/CrossOrigin.js';
import type { AccessControl } from '../access/AccessControl.js';
import type { RateLimit } from '../access/RateLimit.js';
import type { Addresses } from '../http/Addresses.js';
import { HttpError } from '../http/HttpError.js';
import { Parameters } from '../http/Parameters.js';
import type { Servlet } from '../http/Servlet.js';

/** Hands each request to its servlet, if the visitor may use it. */
export class Dispatcher {
  private readonly router = new Router({ strict: true, sensitive: true });
  private readonly routes = this.router.routes();

  constructor(
    servlets: readonly Servlet[],
    private readonly addresses: Addresses,
    private readonly access: AccessControl,
    private readonly crossOrigin: CrossOrigin,
    private readonly rateLimit: RateLimit,
  ) {
    for (const servlet of servlets) {
      const { path, method = 'GET', isCrossOrigin } = servlet;
      this.router.register(path, [method], (http) => this.admit(servlet, http as Context, http.params));
      if (isCrossOrigin) this.router.options(path, (http) => crossOrigin.answerPreflight(http as Context));
    }
  }

  /** Takes the prefix off the request's path, and names its route, for logs and metrics. */
  locate(http: Context): string {
    const layersAt = (path: string): Router.Layer[] => this.router.match(path, http.method).path;
    const inner = this.addresses.withoutPrefix(http.path);
    if (inner !== http.path && layersAt(inner).length > 0) http.path = inner;
    return layersAt(http.path).at(0)?.path ?? 'unknown';
  }

  async dispatch(http: Context): Promise<void> {
    await this.routes(http as Router.RouterContext, () => Promise.reject(this.refusalFor(http)));
  }

  private refusalFor(http: Context): HttpError {
    const methods = this.router.match(http.path, http.method).path.flatMap((layer) => layer.methods);
    if (methods.length === 0) return new HttpError(404, 'not_found', 'This server has nothing at that address.');
    http.set('Allow', methods.join(', '));
    return new HttpError(405, 'wrong_method', `That address takes only ${methods.join(', ')}.`);
  }

  private async admit(servlet: Servlet, http: Context, pathParts: Record<string, string>): Promise<void> {
    if (servlet.isCrossOrigin) this.crossOrigin.allow(http);
    const parameters = new Parameters(http.querystring);
    const links = this.addresses.linksFor(http);
    const isLimited = servlet.audience === 'searchers' || servlet.method === 'POST';
    if (isLimited && !this.access.isOperator(http, parameters)) this.rateLimit.count(http, servlet.path);
    if (this.access.signInFromLink(http, parameters, links)) return;
    const { seesPrivate } = this.access.admit(http, parameters, servlet.audience);
    await servlet.serve({ http, parameters, pathParts, links, seesPrivate });
  }
}
