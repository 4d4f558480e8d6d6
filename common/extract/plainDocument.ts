import type { Block } from '../document/Block.js';
import { Blocks } from '../document/Blocks.js';
import { type DocumentMetadata, type Link, tidyMetadata } from '../document/Document.js';
import type { PageOrigin } from '../document/Page.js';
import { tidy } from '../document/whitespace.js';
import { LinkResolver } from '../platform/urls/LinkResolver.js';
import { toSourceUrl } from '../platform/urls/Mirror.js';
import type { ExtractedDocument } from './Extractor.js';

export interface DocumentParts extends Partial<DocumentMetadata> {
  type: string;
  blocks: Iterable<Block>;
  /** As written, so they may be relative. */
  links?: Iterable<Link>;
}

/** Makes a document of what an extractor found, in a format that has no directives for crawlers. */
export function plainDocument(
  origin: PageOrigin,
  { blocks, links = [], ...metadata }: DocumentParts,
): ExtractedDocument {
  const resolved = resolveLinks(origin, links);
  const text = Blocks.from(blocks);
  return {
    ...tidyMetadata({ ...metadata, title: tidy(metadata.title ?? '') || text.mainHeading() }),
    blocks: text,
    links: origin.nofollow ? [] : resolved,
    unfollowed: origin.nofollow ? resolved.map(({ url }) => url) : [],
    robots: { noindex: false, nofollow: false, noarchive: false },
    hasMoreLinks: false,
    hasScript: false,
    hasPasswordField: false,
  };
}

function resolveLinks({ url: ownUrl, encoding, mirror }: PageOrigin, links: Iterable<Link>): Link[] {
  const resolver = new LinkResolver(new URL(toSourceUrl(ownUrl, mirror)), encoding, mirror);
  const textsByUrl = new Map<string, Set<string>>();
  for (const link of links) {
    const url = resolver.resolve(link.url);
    if (url && url !== ownUrl) textsByUrl.set(url, (textsByUrl.get(url) ?? new Set<string>()).add(tidy(link.text)));
  }
  return [...textsByUrl].map(([url, texts]) => ({ url, text: [...texts].filter(Boolean).join('\n') }));
}
