import { BOILERPLATE } from '../../document/blockColumns.js';
import { clip, tidy } from '../../document/whitespace.js';
import type { Attributes } from './Attributes.js';

const MAX_TEXT_LENGTH = 1000;
const MAX_ICON_PIXELS = 48;
/** These bound the work for one page. */
const [MAX_COMPARED_PICTURES, MAX_COMPARED_WORDS] = [30, 40];
const WORD = /[\p{L}\p{M}\p{N}]+/gu;
/** What says only that there is a picture, or what its file is called. */
const SAYS_NOTHING =
  /^\P{L}*(?:(?:image|img|picture|photo|figure|screen ?shot|thumbnail|spacer|banner|dsc)\P{L}*)?$|^\S+\.(?:png|jpe?g|gif|svg|webp)$/iu;
const OF_THE_SITE = /\b(?:logo|icon|avatar)$|^(?:logo|\[.*\]$)/i;

export const PICTURE_FILE = /\.(?:png|jpe?g|gif|svg|webp|avif)(?:$|[?#&])/i;

/** Collects the `alt` texts of pictures. Each becomes a line after the one that its picture is in, so it splits no sentence. */
export class PictureCollector {
  /** Those of the current line. */
  readonly waiting: string[] = [];
  /** The numbers of the lines that they became. */
  readonly lines = new Set<number>();
  private readonly seen = new Set<string>();

  /** `setAside` takes the texts of icons, logos and links. */
  constructor(private readonly setAside: Set<string>) {}

  /** A picture in a link to another page tells of that page, which has it as link text. True if it waits. */
  add(attributes: Attributes, isInLink: boolean): boolean {
    const text = clip(tidy(attributes.get('alt') ?? ''), MAX_TEXT_LENGTH);
    if (text === '' || this.seen.has(text) || SAYS_NOTHING.test(text)) return false;
    this.seen.add(text);
    const isIcon = Number(attributes.get('width') || NaN) <= MAX_ICON_PIXELS || OF_THE_SITE.test(text);
    const waits = !isIcon && !isInLink;
    if (waits) this.waiting.push(text);
    else this.setAside.add(text);
    return waits;
  }

  /** The lines with no word that the rest of the content lacks, as where one repeats a caption or the title. */
  repeats(text: string, codes: Uint8Array): number[] {
    if (this.lines.size === 0) return [];
    const texts = text.toLowerCase().split('\n');
    const isContent = (line: number): boolean => (codes[line] & BOILERPLATE) === 0;
    const content = texts.filter((_, line) => isContent(line) && !this.lines.has(line)).join('\n');
    const isRepeat = (line: number): boolean => {
      const words = texts[line].match(WORD) ?? [];
      return words.length <= MAX_COMPARED_WORDS && words.every((word) => hasWord(content, word));
    };
    return [...this.lines].filter(isContent).slice(0, MAX_COMPARED_PICTURES).filter(isRepeat);
  }
}

function hasWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length))
    if (!/[a-z]/.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true;
  return false;
}
