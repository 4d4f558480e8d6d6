import type Koa from 'koa';
import { type AppDependencies, type AppOptions, createApp, settleOptions } from '../../interface/index.js';
import type { Application } from './Application.js';
import { Operator } from './Operator.js';

/** The search page and the API of an application. It is a file apart, since most commands need not load Koa. */
export function createWebApp(
  application: Application,
  dependencies: Pick<AppDependencies, 'searcher' | 'logger' | 'registry'>,
  options: AppOptions,
): Koa {
  const { pages, reports } = application.setup;
  const analytics = application.openQueryCounts(settleOptions(options).analyticsDays);
  return createApp({ ...dependencies, pages, reports, operations: new Operator(application), analytics }, options);
}
