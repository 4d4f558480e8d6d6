import { parse } from '#dist/crawler/pipeline/parse/parserThread.js';

/** The real parser, except for three pages. */
export default (jobs) => Promise.all(jobs.map(unreliableDigest));

function unreliableDigest(job) {
  if (job.url.endsWith('/crash')) process.exit(1);
  if (job.url.endsWith('/throw')) throw new Error('thrown');
  if (job.url.endsWith('/hang')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  return parse(job);
}
