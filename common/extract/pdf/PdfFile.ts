import type { Link } from '../../document/Document.js';
import { damaged, EncryptedError } from '../unreadable.js';
import type { Line } from './Line.js';
import { heapOf, type Pdfium } from './pdfium.js';
import { readLines } from './readLines.js';

const SCRATCH_BYTES = 16 << 10;
/** Of FPDF_GetLastError: a password is needed, or a kind of protection that the library lacks. */
const LOCKED = [4, 5];
const Subtype = { link: 2, freeText: 3, widget: 20 };
const HIDDEN_FLAG = 2;
const IMAGE_OBJECT = 3;

export interface PdfPage {
  lines: Line[];
  /** In points. */
  height: number;
  links: Link[];
  /** What was typed into forms and text boxes. */
  entries: string[];
  isPicture: boolean;
}

/** An open PDF. Close it, since the library's memory is not collected. */
export class PdfFile {
  readonly pageCount: number;
  private readonly scratch: number;
  private readonly document: number;

  constructor(
    private readonly library: Pdfium,
    bytes: Uint8Array,
  ) {
    this.scratch = library.pdfium.wasmExports.malloc(SCRATCH_BYTES + bytes.length);
    if (this.scratch === 0) throw damaged('PDF');
    heapOf(library).set(bytes, this.scratch + SCRATCH_BYTES);
    this.document = library.FPDF_LoadMemDocument(this.scratch + SCRATCH_BYTES, bytes.length, '');
    if (this.document === 0) throw LOCKED.includes(library.FPDF_GetLastError()) ? new EncryptedError() : damaged('PDF');
    this.pageCount = library.FPDF_GetPageCount(this.document);
  }

  /** An entry of the information dictionary, such as `Title`. */
  info(name: string): string {
    return this.text((...buffer) => this.library.FPDF_GetMetaText(this.document, name, ...buffer));
  }

  language(): string {
    return this.text((...buffer) => this.library.EPDFCatalog_GetLanguage(this.document, ...buffer));
  }

  /** From 0. A damaged page is empty. */
  page(index: number): PdfPage {
    const { library } = this;
    const found: PdfPage = { lines: [], height: 0, links: [], entries: [], isPicture: false };
    const page = library.FPDF_LoadPage(this.document, index);
    if (page === 0) return found;
    found.height = library.FPDF_GetPageHeightF(page);
    const textPage = library.FPDFText_LoadPage(page);
    found.lines = readLines(library, textPage, this.scratch);
    for (let at = 0, count = library.FPDFPage_GetAnnotCount(page); at < count; at++) {
      const annotation = library.FPDFPage_GetAnnot(page, at);
      this.readAnnotation(annotation, textPage, found);
      library.FPDFPage_CloseAnnot(annotation);
    }
    for (let at = found.lines.length === 0 ? library.FPDFPage_CountObjects(page) : 0; at-- > 0 && !found.isPicture;)
      found.isPicture = library.FPDFPageObj_GetType(library.FPDFPage_GetObject(page, at)) >= IMAGE_OBJECT;
    library.FPDFText_ClosePage(textPage);
    library.FPDF_ClosePage(page);
    return found;
  }

  close(): void {
    this.library.FPDF_CloseDocument(this.document);
    this.library.pdfium.wasmExports.free(this.scratch);
  }

  private readAnnotation(annotation: number, textPage: number, { links, entries }: PdfPage): void {
    const { library, scratch } = this;
    const subtype = library.FPDFAnnot_GetSubtype(annotation);
    if (library.FPDFAnnot_GetFlags(annotation) & HIDDEN_FLAG) return;
    if (subtype === Subtype.link) {
      const action = library.FPDFLink_GetAction(library.FPDFAnnot_GetLink(annotation));
      if (action === 0) return;
      const url =
        this.text((...buffer) => library.FPDFAction_GetURIPath(this.document, action, ...buffer), 'utf8') ||
        this.text((...buffer) => library.FPDFAction_GetFilePath(action, ...buffer), 'utf8');
      if (url === '' || !library.FPDFAnnot_GetRect(annotation, scratch)) return;
      const [left, top, right, bottom] = new Float32Array(heapOf(library).buffer, scratch, 4);
      const length = library.FPDFText_GetBoundedText(textPage, left, top, right, bottom, scratch, SCRATCH_BYTES / 2);
      links.push({ url, text: this.text(() => Math.min(2 * length, SCRATCH_BYTES)) });
    } else if (subtype === Subtype.freeText || subtype === Subtype.widget) {
      // A box that is ticked has a state, whose name is no text.
      if (library.FPDFAnnot_HasKey(annotation, 'AS')) return;
      const key = subtype === Subtype.widget ? 'V' : 'Contents';
      const entry = this.text((...buffer) => library.FPDFAnnot_GetStringValue(annotation, key, ...buffer));
      if (entry !== '') entries.push(entry);
    }
  }

  /** `fill` writes into a buffer, and gives the number of bytes that it needs. What does not fit is left out. */
  private text(fill: (buffer: number, size: number) => number, encoding: BufferEncoding = 'utf16le'): string {
    const size = fill(this.scratch, SCRATCH_BYTES);
    if (size > SCRATCH_BYTES) return '';
    return Buffer.from(heapOf(this.library).buffer, this.scratch, size).toString(encoding).replace(/\0+$/, '');
  }
}
