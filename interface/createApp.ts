import Koa from 'koa';
import { MANUAL_FOLDER } from '../common/index.js';
import { CrossOrigin } from './access/CrossOrigin.js';
import { AccessControl } from './access/AccessControl.js';
import { HostGuard } from './access/HostGuard.js';
import { RateLimit } from './access/RateLimit.js';
import { Tokens } from './access/Tokens.js';
import { Assets } from './assets/Assets.js';
import { AssistantTools } from './assistants/AssistantTools.js';
import { Archive } from './cache/Archive.js';
import { CopyBuilder } from './cache/CopyBuilder.js';
import type { AppDependencies } from './config/dependencies.js';
import { Addresses } from './http/Addresses.js';
import { Dispatcher } from './routing/Dispatcher.js';
import { ErrorBoundary } from './routing/ErrorBoundary.js';
import { SearchQueue } from './http/SearchQueue.js';
import { DEFAULT_HEADERS } from './http/securityHeaders.js';
import { Metrics } from './observability/Metrics.js';
import { createLogger, RequestLog } from './observability/RequestLog.js';
import { ThrottledReports } from './observability/ThrottledReports.js';
import { type AppOptions, settleOptions } from './config/options.js';
import { operatorServlets } from './operatorServlets.js';
import { Views } from './presentation/Views.js';
import { CompletionServlet } from './servlets/api/CompletionServlet.js';
import { McpServlet } from './servlets/api/McpServlet.js';
import { OpenApiServlet } from './servlets/api/OpenApiServlet.js';
import { OpenedServlet } from './servlets/api/OpenedServlet.js';
import { SearchServlet } from './servlets/api/SearchServlet.js';
import { StoredPageServlet } from './servlets/api/StoredPageServlet.js';
import { AssetServlet } from './servlets/files/AssetServlet.js';
import { ManualServlet } from './servlets/files/ManualServlet.js';
import { OpenSearchServlet } from './servlets/files/OpenSearchServlet.js';
import { RobotsServlet } from './servlets/files/RobotsServlet.js';
import { HealthServlet } from './servlets/operator/HealthServlet.js';
import { MetricsServlet } from './servlets/operator/MetricsServlet.js';
import { ReadinessServlet } from './servlets/operator/ReadinessServlet.js';
import { AboutServlet } from './servlets/pages/AboutServlet.js';
import { CachedPageServlet } from './servlets/pages/CachedPageServlet.js';
import { HelpServlet } from './servlets/pages/HelpServlet.js';
import { HomeServlet } from './servlets/pages/HomeServlet.js';
import { SearchPageServlet } from './servlets/pages/SearchPageServlet.js';
import { SignInPageServlet } from './servlets/pages/SignInPageServlet.js';
import { SignInServlet } from './servlets/pages/SignInServlet.js';
import { SignOutServlet } from './servlets/pages/SignOutServlet.js';

/** Builds the web app. It listens nowhere and holds nothing that needs closing. Throws InputError for a bad option. */
export function createApp(dependencies: AppDependencies, given: AppOptions = {}): Koa {
  const options = settleOptions(given);
  const { searcher, pages, operations, registry } = dependencies;
  const analytics = options.analytics ? dependencies.analytics : undefined;
  const logger = dependencies.logger ?? createLogger((line) => console.error(line), options.logQueries);
  const reports = new ThrottledReports(dependencies.reports);
  const assets = new Assets(options.accent, options.logo);
  const queue = new SearchQueue(options.maxPending, options.maxWait * 1000, searcher.concurrency);
  const archive = new Archive(searcher, pages);
  const metrics = new Metrics(registry);
  const access = new AccessControl(new Tokens({ operator: options.token, reader: options.readerToken }), options);
  const views = new Views({ name: options.name, countsQueries: options.analytics }, assets, access);

  const servlets = [
    new HomeServlet(),
    new SearchPageServlet(searcher, queue, views, options.hints, reports, analytics),
    new HelpServlet(views),
    new AboutServlet(searcher, views),
    new CachedPageServlet(searcher, archive, new CopyBuilder(options, searcher), queue, views),
    new SignInPageServlet(views),
    new SignInServlet(access),
    new SignOutServlet(access),
    new SearchServlet(searcher, queue, analytics),
    ...(analytics ? [new OpenedServlet(analytics)] : []),
    new CompletionServlet(searcher, queue),
    new StoredPageServlet(archive, queue),
    new McpServlet(new AssistantTools(searcher, pages, analytics), queue, logger, options),
    new OpenApiServlet(),
    ...operatorServlets({ operations, reports, searcher, analytics, access, views }),
    new MetricsServlet(metrics, reports, queue, logger),
    new HealthServlet(),
    new ReadinessServlet(searcher),
    new AssetServlet(assets),
    new AssetServlet(assets, '/widget.js', 'widgetLoader.js'),
    new AssetServlet(assets, '/favicon.ico', 'logo'),
    new ManualServlet(MANUAL_FOLDER),
    new OpenSearchServlet(views),
    new RobotsServlet(),
  ];

  const addresses = new Addresses(options.publicUrl, options.basePath);
  const dispatcher = new Dispatcher(
    servlets,
    addresses,
    access,
    new CrossOrigin(options.allowOrigin),
    new RateLimit(options.rateLimit),
  );
  const hostGuard = new HostGuard(options.hostNames, options.publicUrl);
  const boundary = new ErrorBoundary(views, addresses, logger);
  const requestLog = new RequestLog(logger, options.logQueries);

  const app = new Koa();
  // All that gets past the boundary is a visitor hanging up.
  app.silent = true;
  return app.use(async (http) => {
    const startedAt = performance.now();
    let route = 'unknown';
    http.set(DEFAULT_HEADERS);
    await boundary.guard(http, () => {
      route = dispatcher.locate(http);
      hostGuard.check(http);
      return dispatcher.dispatch(http);
    });
    const tookMs = performance.now() - startedAt;
    metrics.record(route, http.status, tookMs);
    requestLog.record(http, route, tookMs);
  });
}
