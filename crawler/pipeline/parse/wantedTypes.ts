import { type DeclaredType, EXTRACTORS, fileNameOf, TYPE_GROUPS, type TypeGroup } from '../../../common/index.js';
import { describeSizeLimit } from '../../fetch/contentCoding.js';
import { headerValue, type ResponseHead } from '../../fetch/Fetcher.js';
import type { UrlState } from '../../state/UrlState.js';
import { dispositionName, parseContentType } from './contentType.js';
import { type ParseJob, type ParseLimits, type Rejection, rejection } from './parseResult.js';

/** The types that a crawl stores, and how large each may be. */
export type Wanted = Pick<ParseLimits, 'pageBytes' | 'documentBytes' | 'types'>;

const NAMED_FLAG = /; --types (\w+) would store it$/;
const UNTOLD = '; --types all would look at its bytes';

function declaredType(url: string, contentType?: string, fileName?: string, defaultEncoding?: string): DeclaredType {
  const { isUnknown, essence, charset } = parseContentType(contentType);
  return {
    mediaType: isUnknown ? undefined : essence,
    charset,
    fileName: fileNameOf({ url, fileName }),
    defaultEncoding,
  };
}

export const declaredIn = (job: ParseJob): DeclaredType =>
  declaredType(job.url, job.contentType, job.fileName, job.defaultEncoding);

export const declaredBy = (head: ResponseHead, url: string): DeclaredType =>
  declaredType(url, headerValue(head, 'content-type'), dispositionName(headerValue(head, 'content-disposition')));

/** How many bytes of such a body to read. 0 if it is not wanted. */
export function sizeLimit(declared: DeclaredType, { pageBytes, documentBytes, types }: Wanted): number {
  const expected = EXTRACTORS.expected(declared);
  const isWanted = expected === 'any' ? types.length > 1 : expected !== undefined && types.includes(expected.group);
  if (!isWanted) return declared.mediaType === undefined ? pageBytes : 0;
  return isDocument(declared) ? documentBytes : pageBytes;
}

/** Whether a body that is wanted at all comes under the limits for documents, and not those for pages. */
export function isDocument(declared: DeclaredType): boolean {
  const expected = EXTRACTORS.expected(declared);
  return expected === 'any' ? declared.mediaType !== undefined : expected !== undefined && expected.group !== 'html';
}

export const describeOversize = (declared: DeclaredType, limit: number): string =>
  describeSizeLimit(limit) + (isDocument(declared) ? ', which is --max-document-size' : '');

/** For a body that was not read. */
export function unwanted(declared: DeclaredType): Rejection {
  const expected = EXTRACTORS.expected(declared);
  if (typeof expected === 'object') return passedOver(declared.mediaType ?? expected.mediaTypes[0], expected.group);
  return rejection('not-html', `it is ${declared.mediaType}${expected ? UNTOLD : ''}`);
}

export const passedOver = (mediaType: string, group: TypeGroup): Rejection =>
  rejection('not-html', `it is ${mediaType}; --types ${group} would store it`);

/** The group that a URL was passed over for, or `any` if only its bytes can tell. */
export function awaitedGroup({ url, status, detail = '' }: UrlState): TypeGroup | 'any' | undefined {
  if (status !== 'not-html') return undefined;
  if (detail.endsWith(UNTOLD)) return 'any';
  return TYPE_GROUPS.find((group) => group === NAMED_FLAG.exec(detail)?.[1]) ?? groupInFirstRelease(url, detail);
}

/** Version 0.1 noted only what a URL was. */
function groupInFirstRelease(url: string, detail: string): TypeGroup | 'any' | undefined {
  if (detail === 'it is a PDF') return 'pdf';
  const mediaType = /^it is ([\w.+-]+\/\S+)$/.exec(detail)?.[1];
  if (mediaType === undefined && !detail.startsWith('it has no Content-Type')) return undefined;
  const expected = EXTRACTORS.expected(declaredType(url, mediaType));
  return typeof expected === 'object' ? expected.group : expected;
}
