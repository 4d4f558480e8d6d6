// npm run test:kills [-- COUNT]: kills the real commands COUNT times (200), and compares each outcome with an unbroken run.
import { prepareCheckout } from '../../scripts/launch/checkout.js';

await prepareCheckout();
const { KillTrial } = await import('../support/KillTrial.js');

const wanted = Number(process.argv[2] ?? 200);
const trial = await KillTrial.prepare();
const killed = [];
for (let seed = 1; killed.length < wanted; seed++) {
  killed.push(...(await trial.run(seed, 3)));
  console.error(`${killed.length} kills`);
}
await trial.site.close();
const counts = [...new Set(killed)].map((name) => `${killed.filter((other) => other === name).length} of ${name}`);
console.log(
  `${killed.length} kills (${counts.join(', ')}); every run ended with the pages and results of the unbroken one.`,
);
