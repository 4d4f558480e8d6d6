import { hash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import {
  encodeDocument,
  encodedText,
  type ExtractedDocument,
  EXTRACTORS,
  type PageHeader,
  readRobotsDirectives,
  renderingOf,
  targetOf,
  urlKey,
  versionOf,
} from '../../../common/index.js';
import { sketchText } from '../../frontier/families/TextSketch.js';
import { RULED_OUT } from '../../frontier/scope/OwnerRules.js';
import { linksToFollow } from './linksToFollow.js';
import { type PageResult, type ParseJob, type Rejection, rejection } from './parseResult.js';
import { PRIVATE_PREFERENCE, type Verdict } from '../../state/UrlState.js';
import { isEmptyShell, isHollow } from './emptyShell.js';
import { actionLinks } from '../../frontier/urls/actionAddresses.js';
import { signInFacts } from './signIn.js';
import { blankSecrets, documentWithoutSecrets, showsSecret, withoutSecrets } from './secrets.js';
import { declaredIn, passedOver } from './wantedTypes.js';

export async function parsePage(body: Uint8Array, job: ParseJob): Promise<PageResult | Rejection> {
  const found = EXTRACTORS.identify(body, declaredIn(job));
  if ('mismatch' in found) return rejection('not-html', found.mismatch);
  const { extractor, encoding } = found;
  if (!job.limits.types.includes(extractor.group)) return passedOver(extractor.mediaTypes[0], extractor.group);

  const { secrets = [] } = job;
  const isHtml = extractor.group === 'html';
  const bytes = isHtml ? withoutSecrets(body, secrets) : body;
  const fileName = isHtml ? undefined : job.fileName && blankSecrets(job.fileName, secrets);
  const tags = readRobotsDirectives(job.robotsTags);
  const { index, follow } = job.overrides ?? {};
  const origin = {
    url: job.url,
    encoding,
    mirror: job.mirror,
    fileName,
    nofollow: !(follow ?? !tags.nofollow) || undefined,
    ignoresNofollow: follow || undefined,
  };
  const extracted = await extractor.extract(bytes, origin);
  // A secret cannot be cut out of a binary file, so only the text of such a file is kept.
  const rawIsText = !isHtml && showsSecret(bytes, extracted, secrets);
  const page = rawIsText ? documentWithoutSecrets(extracted, secrets) : extracted;
  const header: PageHeader = Object.assign({}, origin, {
    fetchedAt: job.fetchedAt,
    type: extractor.type,
    extractor: extractor.version,
    rawIsText: rawIsText || undefined,
    private: job.secrets && true,
    noarchive: tags.noarchive || page.robots.noarchive || undefined,
  });
  const { title, description } = page;
  const { text } = page.blocks;
  const parsed = encodeDocument(page);
  // Pages with no text, such as picture pages, are the same only if their markup is.
  // A file's title may be just its name, which differs among its copies.
  const heads = isHtml ? `${title}\n${description}` : extractor.type;
  const textHash = shortHash(text === '' ? bytes : `${heads}\n${shortHash(encodedText(parsed))}`);
  // Each version of a manual keeps its own page, changed or not, since a search may ask for any one of them.
  const version = versionOf(job.url);
  const contentHash = version === undefined ? textHash : shortHash(`${version.name} ${textHash}`);
  const { saysSignIn, isBrief } = signInFacts(page, header.private === true);
  const { links, unfollowed, feeds } = linksToFollow(page, origin);
  return {
    kind: 'page',
    version: {
      entry: { header, parsed, raw: rawIsText ? Buffer.from(text.replaceAll('\n', '\n\n')) : bytes },
      facts: {
        hash: contentHash,
        type: isHtml ? undefined : extractor.type,
        digest: crc32(`${contentHash} ${header.private} ${header.noarchive} ${header.extractor}`, crc32(parsed)),
        preference: preferenceFor(header, page),
        fetchedAt: job.fetchedAt,
        etag: job.etag,
        lastModified: job.lastModified,
        robotsTags: job.robotsTags.join().slice(0, 200) || undefined,
        isDated: page.date !== undefined || undefined,
        titleChecksum: crc32(title),
        hasPasswordField: page.showsSignInForm || undefined,
        hasHiddenPasswordField: (page.hasPasswordField && !page.showsSignInForm) || undefined,
        isHollow: isHollow(page, bytes, encoding) || undefined,
        saysSignIn,
        isBrief,
      },
    },
    objection: objectionTo(page, tags.noindex, index),
    sketch: sketchText(page, job.url, version),
    canonical: page.canonical,
    links,
    unfollowed,
    feeds,
    actions: job.secrets && actionLinks(page.links),
    hasMoreLinks: page.hasMoreLinks,
    redirect: page.redirect,
  };
}

const shortHash = (data: string | Uint8Array): string => hash('sha256', data, 'base64url').slice(0, 22);

function objectionTo(page: ExtractedDocument, headerSaysNoindex: boolean, ownerWants?: boolean): Verdict | undefined {
  if (ownerWants === false) return RULED_OUT;
  if (headerSaysNoindex && !ownerWants) return { status: 'noindex', detail: 'its X-Robots-Tag header says noindex' };
  if (page.robots.noindex && !ownerWants) return { status: 'noindex', detail: 'its robots meta tag says noindex' };
  return isEmptyShell(page)
    ? { status: 'needs-javascript', detail: 'it is empty without JavaScript, which --render auto runs' }
    : undefined;
}

/** Of the URLs with one content, the best is public, canonical, no query or print view, https, and names its language. */
function preferenceFor(header: PageHeader, { canonical, language: tag }: ExtractedDocument): number {
  const { url } = header;
  const language = tag.split('-', 1)[0];
  const flaws = [
    canonical === undefined || urlKey(canonical) !== urlKey(url),
    url.includes('?') || renderingOf(url) !== undefined,
    url.startsWith('http:'),
    language === '' || ![...'/_-'].some((end) => targetOf(url).toLowerCase().includes(`/${language}${end}`)),
  ];
  return (header.private ? PRIVATE_PREFERENCE : 0) + flaws.reduce((rank, flaw) => rank * 2 + Number(flaw), 0);
}
