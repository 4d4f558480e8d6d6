import { PageRefusedError } from '../../common/index.js';
import { CorruptBodyError, decodeContent, describeSizeLimit } from '../fetch/contentCoding.js';
import { parseContentType } from './contentType.js';
import { type Digest, type ParseJob, rejection } from './digest.js';
import { digestPage } from './digestPage.js';
import { digestSitemap } from './digestSitemap.js';

/** What a parser thread does. */
export default function digestAll(jobs: ParseJob[]): Digest[] {
  return jobs.map(digest);
}

export function digest(job: ParseJob): Digest {
  try {
    return digestBody(job);
  } catch (error) {
    if (error instanceof PageRefusedError) return rejection('refused', error.message);
    if (error instanceof CorruptBodyError) return rejection('failed', error.message);
    throw error;
  }
}

function digestBody(job: ParseJob): Digest {
  const { expects, limits } = job;
  const maybeSitemap =
    expects === 'sitemap' || (expects === 'either' && !parseContentType(job.contentType).kind.endsWith('html'));
  const body = decodeContent(job.body, job.contentEncoding, maybeSitemap ? limits.sitemapBytes : limits.pageBytes);
  const sitemap = expects === 'page' ? undefined : digestSitemap(body, job);
  if (sitemap) return sitemap;
  if (expects === 'sitemap') return rejection('refused', 'it is not a sitemap');
  if (body.length > limits.pageBytes) return rejection('refused', describeSizeLimit(limits.pageBytes));
  return digestPage(body, job);
}
