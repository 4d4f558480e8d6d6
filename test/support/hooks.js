import { closeSites } from './sites.js';

export const mochaHooks = { afterEach: closeSites };
