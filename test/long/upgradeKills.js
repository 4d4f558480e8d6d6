// npm run test:upgrade [-- COUNT]: kills the first run of each command on a released data folder, at up to COUNT points (8).
import { prepareCheckout } from '../../scripts/launch/checkout.js';

await prepareCheckout();
const { PUBLIC } = await import('../fixtures/release-0.1/web.js');
const { UpgradeKillTrial } = await import('../upgrade/UpgradeKillTrial.js');

const COMMANDS = [
  ['crawl'],
  ['crawl', '--refresh'],
  ['index'],
  ['serve', '--port', 0],
  ['start', '--port', 0],
  ['remove', `${PUBLIC}/never-stored`],
  ['search', 'wick'],
  ['why', `${PUBLIC}/`],
  ['status'],
  ['check'],
  ['export', 'pages.warc'],
];

const most = Number(process.argv[2] ?? 8);
for (const args of COMMANDS) {
  const trial = new UpgradeKillTrial(args);
  const writes = await trial.countWrites();
  const points = Math.min(most, writes);
  let kills = 0;
  for (let point = 0; point < points; point++) {
    const write = Math.ceil(((point + 0.5) * writes) / points);
    const wasKilled = await trial.killAt(write).catch((cause) => {
      throw new Error(`${args.join(' ')}, killed at change ${write} of ${writes}`, { cause });
    });
    if (wasKilled) kills++;
  }
  if (points > 0 && kills === 0) throw new Error(`No kill of ${args.join(' ')} came in time.`);
  console.log(`${args.join(' ')}: ${writes} changes to the files, ${kills} kills, nothing lost.`);
}
