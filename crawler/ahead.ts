// The one way into this layer beside its index. It loads little, so that a thread can start while the rest is loading.
export { startParserAhead } from './pipeline/parse/ParserClient.js';
