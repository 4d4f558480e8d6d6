import type { Parser } from 'htmlparser2';
import { loadLate } from '../../platform/loadLate.js';
import { DOCUMENT_LIMITS, requireAtMost } from '../limits.js';

const CHUNK_BYTES = 1 << 20;

export type XmlAttributes = Record<string, string>;

/** Names come without their prefixes, which each writer chooses for itself. */
export interface XmlVisitor {
  /** Elements that are passed over with all that they hold. */
  skipped?: ReadonlySet<string>;
  open?(name: string, attributes: XmlAttributes): void;
  close?(name: string): void;
  /** `parent` is the element that the text is directly in. */
  text?(text: string, parent: string): void;
}

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** By its name without a prefix. Where there are two, the one with a prefix wins. */
export function attribute(attributes: XmlAttributes, name: string): string | undefined {
  for (const key in attributes) if (key !== name && localName(key) === name) return attributes[key];
  return attributes[name];
}

/** Builds no tree. The parser knows only XML's own five entities, so it neither expands nor fetches any other. */
export function walkXml(bytes: Uint8Array | undefined, visitor: XmlVisitor): void {
  if (!bytes) return;
  const names: string[] = [];
  let skippedFrom = Infinity;
  const parser = new (loadLate<{ Parser: typeof Parser }>('htmlparser2').Parser)(
    {
      onopentag(written, attributes) {
        const name = localName(written);
        requireAtMost(names.push(name), DOCUMENT_LIMITS.nesting, 'elements inside each other');
        if (names.length >= skippedFrom) return;
        if (visitor.skipped?.has(name)) skippedFrom = names.length;
        else visitor.open?.(name, attributes);
      },
      onclosetag() {
        if (names.length < skippedFrom) visitor.close?.(names[names.length - 1]);
        else if (names.length === skippedFrom) skippedFrom = Infinity;
        names.pop();
      },
      ontext(text) {
        if (names.length < skippedFrom) visitor.text?.(text, names[names.length - 1]);
      },
    },
    { xmlMode: true },
  );
  const decoder = new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8');
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES)
    parser.write(decoder.decode(bytes.subarray(at, at + CHUNK_BYTES), { stream: true }));
  parser.end();
}

/** The attributes of each element with this name. */
export function elementsNamed(bytes: Uint8Array | undefined, wanted: string): XmlAttributes[] {
  const found: XmlAttributes[] = [];
  walkXml(bytes, { open: (name, attributes) => void (name === wanted && found.push(attributes)) });
  return found;
}

/** The text of the first element of each name. */
export function firstTexts(bytes: Uint8Array | undefined): Map<string, string> {
  const texts = new Map<string, string>();
  let text = '';
  walkXml(bytes, {
    open: () => void (text = ''),
    text: (piece) => void (text += piece),
    close: (name) => void (texts.has(name) || texts.set(name, text)),
  });
  return texts;
}
