import { createRequire } from 'node:module';
import type * as Encoding from '@exodus/bytes/encoding.js';
import type * as Whatwg from '@exodus/bytes/whatwg.js';
import type * as Sniffing from 'encoding-sniffer/sniffer';

// Required, not imported: jsdom requires these too, which Node 20 refuses in a program that is importing them.
const require = createRequire(import.meta.url);

export const { legacyHookDecode, normalizeEncoding } = require('@exodus/bytes/encoding.js') as typeof Encoding;
export const { percentEncodeAfterEncoding } = require('@exodus/bytes/whatwg.js') as typeof Whatwg;
export const { ResultType, Sniffer } = require('encoding-sniffer/sniffer') as typeof Sniffing;
