import { headerValue, headerValues, type ResponseHead } from '../../fetch/Fetcher.js';
import { dispositionName } from './contentType.js';
import type { ParseJob } from './parseResult.js';

const VALIDATOR = /^[\x20-\x7e]{1,200}$/;

function validator(head: ResponseHead, name: string): string | undefined {
  const value = headerValue(head, name);
  return value !== undefined && VALIDATOR.test(value) ? value : undefined;
}

/** The part of a job that a response's headers give. No other header is kept. */
export function jobFromHeaders(
  head: ResponseHead,
): Pick<ParseJob, 'contentEncoding' | 'contentType' | 'fileName' | 'robotsTags' | 'etag' | 'lastModified'> {
  return {
    contentEncoding: headerValues(head, 'content-encoding').join(),
    contentType: headerValue(head, 'content-type'),
    fileName: dispositionName(headerValue(head, 'content-disposition')),
    robotsTags: headerValues(head, 'x-robots-tag'),
    etag: validator(head, 'etag'),
    lastModified: validator(head, 'last-modified'),
  };
}
