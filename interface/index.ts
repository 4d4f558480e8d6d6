export { createApp } from './createApp.js';
export type * from './config/dependencies.js';
export { type AppOptions, type Hints, type Logo, settleOptions } from './config/options.js';
export { isLoopback } from './access/HostGuard.js';
export { serveAssistant } from './assistants/stdio.js';
export { listen, type ListeningServer } from './http/listen.js';
export { createLogger } from './observability/RequestLog.js';
export { processRegistry } from './observability/Metrics.js';
export { readLogo } from './assets/logo.js';
