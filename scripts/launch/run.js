// What `npm run NAME` starts in a clone. The command runs in this process, so that signals reach it.
import { prepareCheckout } from './checkout.js';

await prepareCheckout();
process.env.DOWSER_LAUNCHED_BY_NPM = '1';
await import('../../dist/scripts/dowser.js');
