import type { Analytics, Operations, OperatorReports } from '../common/index.js';
import type { AccessControl } from './access/AccessControl.js';
import type { Searcher } from './config/dependencies.js';
import { HttpError } from './http/HttpError.js';
import type { Servlet } from './http/Servlet.js';
import { operatorActions } from './operating/actions.js';
import { UrlLists } from './operating/UrlLists.js';
import type { Views } from './presentation/Views.js';
import { ActionFormServlet, ActionServlet } from './servlets/operator/ActionServlet.js';
import { BrokenLinksServlet } from './servlets/operator/BrokenLinksServlet.js';
import { JudgedQueriesServlet } from './servlets/operator/JudgedQueriesServlet.js';
import { QueriesPageServlet } from './servlets/operator/QueriesPageServlet.js';
import { ReportServlet } from './servlets/operator/ReportServlet.js';
import { StatusPageServlet } from './servlets/operator/StatusPageServlet.js';
import { TuningPageServlet } from './servlets/operator/TuningPageServlet.js';
import { UrlListServlet } from './servlets/operator/UrlListServlet.js';

interface Parts {
  operations: Operations;
  reports: OperatorReports;
  searcher: Searcher;
  /** Undefined while it is off. */
  analytics?: Analytics;
  access: AccessControl;
  views: Views;
}

/** The operator's pages, and the same in the API. */
export function operatorServlets({ operations, reports, searcher, analytics, access, views }: Parts): Servlet[] {
  const lists = new UrlLists(operations);
  const isOff = (): Promise<never> =>
    Promise.reject(new HttpError(409, 'not_possible', 'Queries are counted only with --analytics.'));
  return [
    new StatusPageServlet(reports, operations, views),
    new UrlListServlet('/urls.html', lists, views),
    new BrokenLinksServlet('/brokenLinks.html', lists, views),
    new TuningPageServlet(operations, searcher, views),
    new QueriesPageServlet(analytics, views),
    new ReportServlet('/api/status', async () => ({ ...(await reports.status()), ...(await operations.overview()) })),
    new ReportServlet('/api/why', ({ parameters }) => reports.why(parameters.requiredText('url'))),
    new UrlListServlet('/api/urls', lists),
    new BrokenLinksServlet('/api/broken-links', lists),
    new ReportServlet('/api/edits', () => operations.edits()),
    new JudgedQueriesServlet(operations),
    new ReportServlet('/api/queries', () => analytics?.report() ?? isOff()),
    ...operatorActions(operations, searcher).flatMap((action) => [
      new ActionServlet(action, access),
      new ActionFormServlet(action, access, views),
    ]),
  ];
}
