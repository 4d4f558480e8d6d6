import type Koa from 'koa';
import { searchSettings } from '../../common/index.js';
import { type AppDependencies, type AppOptions, createApp } from '../../interface/index.js';
import type { Application } from './Application.js';

/** The search page and the API of an application. It is a file apart, since most commands need not load Koa. */
export function createWebApp(
  { setup, settings }: Application,
  dependencies: Omit<AppDependencies, 'pages' | 'reports'>,
  options: AppOptions,
): Koa {
  const { synonyms } = settings.read(searchSettings);
  return createApp({ ...dependencies, pages: setup.pages, reports: setup.reports }, { synonyms, ...options });
}
