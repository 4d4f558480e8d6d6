import { isAscii, isUtf8 } from 'node:buffer';
import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import type { LineNote } from '../../document/blockColumns.js';
import { PageRefusedError } from '../../platform/errors.js';
import { Kernel } from '../../platform/kernels/Kernel.js';
import { ANSWERS } from './answers.js';
import { Attributes } from './Attributes.js';
import { findActionLinks } from './decoration.js';
import type { ElementVisitor, Tag } from './ElementVisitor.js';
import { decodeText } from './encoding.js';
import { ReaderMemory } from './ReaderMemory.js';
import type { Output, Question, Suspicion, Verdict } from './vocabulary.js';

const XHTML_START = /^\s*<\?xml|<html\s[^<>]*xmlns\s*=/;
const SNIFFED_LENGTH = 1024;
const HEAD_LENGTH = 2000;
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];
/** A kernel's memory never shrinks, so one that a large page has grown is let go. */
const MAX_KEPT_BYTES = 16 << 20;

/** What the kernel leaves to JavaScript as it reads a page; see reader.as/host.ts. */
export interface PageListener {
  /** Visits all that is shown. */
  readonly fields?: ElementVisitor;
  readonly hasSelectors: boolean;
  describe(tag: Tag, attributes: Attributes, line: number, inNoscript: boolean): boolean;
  drops(tag: Tag, attributes: Attributes, depth: number): boolean;
  keeps(tag: Tag, attributes: Attributes, depth: number): boolean;
  judge(suspicion: Suspicion, text: string, followsWord: boolean): Verdict;
  addPicture(attributes: Attributes, isInLink: boolean): boolean;
  placePictures(hasRoom: boolean): void;
}

interface Functions {
  begin(length: number): number;
  decodeFrom(bytes: number): number;
  allocate(units: number): number;
  walk(mayBeXhtml: boolean): void;
  read(mayBeXhtml: boolean, hasSelectors: boolean, hasFields: boolean): number;
  addLine(start: number, end: number): number;
  output(which: Output): number;
  attributeOffsets(): number;
  nameOf(tag: number): number;
  isBlock(tag: number): number;
}

let idle: HtmlReader | undefined;

/** One page in the kernel of reader.as.ts, which pairs its tags and collects its text and links. */
export class HtmlReader {
  /** The start of the page. */
  head = '';
  private readonly kernel: Functions;
  private readonly memory: ReaderMemory;
  private readonly tags = new Map<number, Tag>();
  private visitor?: ElementVisitor;
  private listener?: PageListener;

  private constructor() {
    const kernel = new Kernel<Functions>(new URL('./reader.wasm', import.meta.url), this.hostFunctions());
    this.kernel = kernel.functions;
    this.memory = new ReaderMemory(kernel);
  }

  /** The reader is valid during the call. One that has thrown has elements open, and is not used again. */
  static over<Result>(bytes: Uint8Array, encoding: string | undefined, use: (reader: HtmlReader) => Result): Result {
    const reader = idle ?? new HtmlReader();
    idle = undefined;
    reader.load(bytes, encoding);
    const result = use(reader);
    reader.visitor = reader.listener = undefined;
    if (reader.memory.bytes.length <= MAX_KEPT_BYTES) idle = reader;
    return result;
  }

  /** Throws PageRefusedError for a page that nests too deeply. */
  walk(visitor: ElementVisitor): void {
    this.visitor = visitor;
    this.kernel.walk(this.mayBeXhtml);
  }

  /** Collects the outputs, and throws as `walk` does. Gives whether the owner's selectors chose the content. */
  read(listener: PageListener): boolean {
    this.listener = listener;
    this.visitor = listener.fields;
    return this.kernel.read(this.mayBeXhtml, listener.hasSelectors, listener.fields !== undefined) !== 0;
  }

  /** Gives its number. */
  addLine(text: string): number {
    const start = this.kernel.allocate(text.length);
    return this.kernel.addLine(start, start + this.memory.write(text, start));
  }

  text(which: Output): string {
    return this.memory.span(this.kernel.output(which));
  }

  bytes(which: Output): Uint8Array {
    return new Uint8Array(this.memory.list(this.kernel.output(which)));
  }

  notes(which: Output): LineNote[] {
    return this.memory.notes(this.kernel.output(which));
  }

  private get mayBeXhtml(): boolean {
    return XHTML_START.test(this.head.slice(0, SNIFFED_LENGTH));
  }

  private load(bytes: Uint8Array, encoding = 'UTF-8'): void {
    const { kernel, memory } = this;
    const html = readsAsUtf8(bytes, encoding) ? undefined : decodeText(bytes, encoding);
    const start = kernel.begin((html ?? bytes).length);
    const end = html === undefined ? this.loadUtf8(bytes) : start + memory.write(html, start);
    this.head = memory.text(start, Math.min(end, start + HEAD_LENGTH));
    this.tags.clear();
  }

  private loadUtf8(bytes: Uint8Array): number {
    const place = this.kernel.allocate(Math.ceil(bytes.length / 2));
    Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).copy(this.memory.bytes, 2 * place);
    return this.kernel.decodeFrom(place);
  }

  private tag(address: number): Tag {
    let tag = this.tags.get(address);
    if (tag) return tag;
    tag = { name: this.memory.span(this.kernel.nameOf(address)), isBlock: this.kernel.isBlock(address) !== 0 };
    this.tags.set(address, tag);
    return tag;
  }

  private attributes(): Attributes {
    const offsets = this.memory.list(this.kernel.attributeOffsets());
    return new Attributes(
      offsets.length === 0 ? '' : this.memory.text(offsets[0], offsets[offsets.length - 1]),
      offsets,
    );
  }

  private hostFunctions(): Record<string, (...numbers: number[]) => unknown> {
    const text = (start: number, end: number): string => this.memory.text(start, end);
    return {
      refuseNesting: (limit) => {
        throw new PageRefusedError(`its elements nest more than ${limit} deep`);
      },
      decode: (start, end, isAttribute, target) =>
        this.memory.write((isAttribute ? decodeHTMLAttribute : decodeHTML)(text(start, end)), target),
      answer: (question: Question, start, end) => ANSWERS[question](text(start, end)),
      open: (tag, depth) => this.visitor?.open(this.tag(tag), this.attributes(), depth),
      close: (tag, depth) => this.visitor?.close(this.tag(tag), depth),
      text: (start, end) => this.visitor?.text(text(start, end)),
      describe: (tag, line, inNoscript) =>
        this.listener?.describe(this.tag(tag), this.attributes(), line, inNoscript !== 0),
      drops: (tag, depth) => this.listener?.drops(this.tag(tag), this.attributes(), depth),
      keeps: (tag, depth) => this.listener?.keeps(this.tag(tag), this.attributes(), depth),
      judge: (suspicion: Suspicion, start, end, followsWord) =>
        this.listener?.judge(suspicion, text(start, end), followsWord !== 0),
      findActionLinks: (start, end) => findActionLinks(text(start, end)),
      addPicture: (isInLink) => this.listener?.addPicture(this.attributes(), isInLink !== 0),
      placePictures: (hasRoom) => this.listener?.placePictures(hasRoom !== 0),
    };
  }
}

/** The kernel decodes these itself, and no string is made of the page. */
function readsAsUtf8(bytes: Uint8Array, encoding: string): boolean {
  if (encoding !== 'UTF-8') return encoding === 'windows-1252' && isAscii(bytes);
  return isUtf8(bytes) && !BYTE_ORDER_MARK.every((byte, at) => bytes[at] === byte);
}
