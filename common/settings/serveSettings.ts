import { numberBetween, setting, someText } from './definition.js';

export const serveSettings = {
  port: setting('N', numberBetween(0, 65535, true), 8080, 'the port to listen on; 0 picks a free one'),
  host: setting('ADDRESS', someText, '127.0.0.1', 'the address to listen on'),
};
