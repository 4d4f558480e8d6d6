import { headerValue, headerValues, type ResponseHead } from '../../fetch/Fetcher.js';
import { dispositionName } from './contentType.js';
import type { ParseJob } from './parseResult.js';

/** The part of a job that a response's headers give. No other header is kept. */
export function jobFromHeaders(
  head: ResponseHead,
): Pick<ParseJob, 'contentEncoding' | 'contentType' | 'fileName' | 'robotsTags' | 'etag' | 'lastModified'> {
  const validator = (name: string): string | undefined =>
    /^[\x20-\x7e]{1,200}$/.exec(headerValue(head, name) ?? '')?.[0];
  return {
    contentEncoding: headerValues(head, 'content-encoding').join(),
    contentType: headerValue(head, 'content-type'),
    fileName: dispositionName(headerValue(head, 'content-disposition')),
    robotsTags: headerValues(head, 'x-robots-tag'),
    etag: validator('etag'),
    lastModified: validator('last-modified'),
  };
}
