import { posix } from 'node:path';
import type { DocumentMetadata } from '../../document/Document.js';
import { fileDate } from '../fileDocument.js';
import { damaged } from '../unreadable.js';
import { elementsNamed, firstTexts } from './xml.js';
import { type Parts, readParts, resolvePart } from './zip.js';

export interface Relationship {
  /** The last word of its type, such as `footnotes`. */
  kind: string;
  /** The path of a part, or the address of a hyperlink. */
  target: string;
}

/** The parts of a docx, xlsx or pptx file, which name each other through relationships. */
export class OfficePackage {
  /** The path of the document, workbook or presentation itself. */
  readonly main: string;
  private readonly parts: Parts;

  /** `wanted` matches the parts that hold text. */
  constructor(bytes: Uint8Array, usualMain: string, wanted: RegExp, format: string) {
    this.parts = readParts(bytes, new RegExp(`\\.rels$|^docprops/core\\.xml$|\\.psmdcp$|${wanted.source}`), format);
    this.main = this.related('', 'officeDocument').at(0) ?? usualMain;
    if (!this.parts.has(this.main)) throw damaged(format);
  }

  part(path: string | undefined): Uint8Array | undefined {
    return this.parts.get(path ?? '');
  }

  /** By their ids. */
  relationships(path: string): Map<string, Relationship> {
    const list = this.part(posix.join(posix.dirname(path), '_rels', `${posix.basename(path)}.rels`));
    return new Map(
      elementsNamed(list, 'Relationship').map(({ Id, Type = '', Target = '' }) => {
        const kind = posix.basename(Type);
        return [Id, { kind, target: kind === 'hyperlink' ? Target : resolvePart(path, Target) }];
      }),
    );
  }

  related(path: string, ...kinds: string[]): string[] {
    const all = [...this.relationships(path).values()];
    return [...new Set(kinds.flatMap((kind) => all.filter((each) => each.kind === kind).map(({ target }) => target)))];
  }

  metadata(): Partial<DocumentMetadata> {
    const core = firstTexts(this.part(this.related('', 'core-properties').at(0) ?? 'docprops/core.xml'));
    return {
      title: core.get('title'),
      description: core.get('subject'),
      language: core.get('language'),
      date: fileDate(core.get('created')),
      modified: fileDate(core.get('modified')),
      keywords: { author: [core.get('creator') ?? ''] },
    };
  }
}
