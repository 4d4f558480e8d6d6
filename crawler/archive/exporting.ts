import { gzipSync } from 'node:zlib';
import {
  type AliasEntry,
  decodeDocument,
  EXTRACTORS,
  fileNameOf,
  type LogDamage,
  type PageEntry,
  type PageHeader,
  type PageStore,
  VERSION,
} from '../../common/index.js';
import { LOGIN_FIELD, SOURCE_FIELD, TYPE_FIELD } from './warcFields.js';

/** Writes out the stored pages. `pages` and `damage` are complete when its output has been read to the end. */
export class Exporter {
  pages = 0;
  readonly damage: LogDamage[] = [];

  constructor(private readonly store: PageStore) {}

  async *jsonLines(): AsyncGenerator<Uint8Array> {
    for await (const record of this.records()) {
      if (record.kind !== 'page') continue;
      const { url, fetchedAt, private: isPrivate = false } = record.header;
      const { type, title, description, language, blocks, links } = decodeDocument(record.parsed);
      const { text } = blocks;
      const headings = text.split('\n').filter((_, line) => blocks.headingLevel(line) > 0);
      const page = {
        url,
        fetchedAt: new Date(fetchedAt).toISOString(),
        private: isPrivate,
        type,
        title,
        description,
        language,
        headings,
        text,
        links,
      };
      yield Buffer.from(`${JSON.stringify(page)}\n`);
    }
  }

  /** Each record is a gzip member of its own, as tools that seek in a WARC file need. */
  async *warc(gzipped: boolean): AsyncGenerator<Uint8Array> {
    const { WARCRecord, WARCSerializer } = await import('warcio');
    const serialise = async (record: InstanceType<typeof WARCRecord>): Promise<Uint8Array> => {
      const bytes = await WARCSerializer.serialize(record, {
        digest: { algo: 'sha-1', prefix: 'sha1:', base32: true },
      });
      return gzipped ? gzipSync(bytes) : bytes;
    };
    const warcVersion = 'WARC/1.1';
    yield serialise(
      WARCRecord.createWARCInfo({ warcVersion }, { software: `Dowser/${VERSION}`, format: 'WARC File Format 1.1' }),
    );
    for await (const record of this.records()) {
      const { body, ...response } = record.kind === 'page' ? pageResponse(record) : aliasResponse(record);
      yield serialise(WARCRecord.create({ ...response, warcVersion, type: 'response' }, [body]));
    }
  }

  private async *records(): AsyncGenerator<PageEntry | AliasEntry> {
    for await (const record of this.store.current((damage) => this.damage.push(damage))) {
      if (record.kind === 'page') this.pages++;
      yield record;
    }
  }
}

interface Response {
  url: string;
  date?: string;
  statusline: string;
  httpHeaders: Record<string, string>;
  warcHeaders?: Record<string, string>;
  body: Uint8Array;
}

/** The original headers are not stored, so these say what Dowser took from them. */
function pageResponse({ header, raw: body }: PageEntry): Response {
  const { type = 'html' } = header;
  const fileName = header.rawIsText ? `${fileNameOf(header)}.txt` : header.fileName;
  const robots = (['nofollow', 'noarchive'] as const).filter((directive) => header[directive]).join(', ');
  return {
    url: header.url,
    date: new Date(header.fetchedAt).toISOString(),
    statusline: 'HTTP/1.1 200 OK',
    httpHeaders: {
      'Content-Type': contentTypeOf(header),
      ...(fileName && {
        'Content-Disposition': `inline; filename*=UTF-8''${encodeURIComponent(fileName.toWellFormed())}`,
      }),
      'Content-Length': String(body.length),
      ...(robots && { 'X-Robots-Tag': robots }),
    },
    warcHeaders: {
      ...(header.private && { [LOGIN_FIELD]: 'true' }),
      ...(type !== 'html' && { [TYPE_FIELD]: header.rawIsText ? 'text' : type }),
      ...(header.mirror && { [SOURCE_FIELD]: `${header.mirror.source} ${header.mirror.listedAs}` }),
    },
    body,
  };
}

function contentTypeOf(header: PageHeader): string {
  if (header.rawIsText) return 'text/plain; charset=UTF-8';
  const extractor = EXTRACTORS.forPage(header);
  if (!extractor) return 'application/octet-stream';
  return extractor.hasSignature ? extractor.mediaTypes[0] : `${extractor.mediaTypes[0]}; charset=${header.encoding}`;
}

/** Redirects and duplicates both become redirects, so that links to them still count after an import. */
function aliasResponse({ key, target }: AliasEntry): Response {
  return {
    url: key,
    statusline: 'HTTP/1.1 301 Moved Permanently',
    httpHeaders: { Location: target, 'Content-Length': '0' },
    body: new Uint8Array(),
  };
}
