import { JSDOM, VirtualConsole } from 'jsdom';
import { decodeText } from '../../common/index.js';
import { type IndexSource, SearchService } from '../../ranker/index.js';
import type { Copy, CopyJob } from './copyJob.js';
import { markMatches } from './markMatches.js';
import { sanitisedBody } from './sanitise.js';

const NO_INDEX: IndexSource = { acquire: () => undefined, close: () => {} };

export default function buildCopy(job: CopyJob): Copy {
  // jsdom runs no script and loads no resource unless it is told to.
  const { window } = new JSDOM(decodeText(job.html, job.encoding), {
    url: job.url,
    virtualConsole: new VirtualConsole(),
  });
  try {
    const declared = window.document.body.dir || window.document.dir;
    const body = sanitisedBody(window);
    const highlighter = new SearchService(NO_INDEX, { synonyms: job.synonyms }).highlighter(job.query, job.language);
    const matches = markMatches(body, highlighter, job.passage);
    return { html: body.innerHTML, matches, direction: declared === 'rtl' || declared === 'ltr' ? declared : 'auto' };
  } finally {
    window.close();
  }
}
