// npm run test:soup -- [PAGES] [SEED]: compares the text and links of generated tag soup with those that jsdom finds.
import fc from 'fast-check';
import { prepareCheckout } from '../../scripts/launch/checkout.js';

await prepareCheckout();
const { agreesWithJsdom } = await import('../support/tagSoup.js');

const [numRuns = 20_000, seed = 1] = process.argv.slice(2).map(Number);
await fc.assert(agreesWithJsdom, { numRuns, seed });
console.log(`${numRuns} pages agree with jsdom`);
