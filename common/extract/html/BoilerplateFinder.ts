import type { Attributes } from './Attributes.js';
import { type RegionHint, regionHint } from './regionHints.js';
import type { Tag } from './tags.js';

/** A line with less unlinked text than this is a label, not prose. */
const LEAST_PROSE_LENGTH = 60;
/** A block that holds this share of the prose is the content or wraps it, whatever it is called. */
const WRAPPER_SHARE = 0.5;
/** The innermost block with this share of the remaining prose is taken for the content. */
const CORE_SHARE = 0.85;
const LEAST_CORE_PROSE = 500;
const LINKED_SHARE = 0.6;

/** The lines from `first` up to `end` that one block element holds. */
interface Region {
  first: number;
  end: number;
  depth: number;
  hint: RegionHint;
  outer?: Region;
}

const isOutside = (line: number, region?: Region): boolean => !!region && (line < region.first || line >= region.end);

/** Guesses from one page alone which of its lines are menus, footers, banners and comments. */
export class BoilerplateFinder {
  private readonly lengths: number[] = [];
  private readonly linkedLengths: number[] = [];
  private innermost?: Region;
  /** Inner ones come before those around them. */
  private readonly regions: Region[] = [];
  private contentBlocks = 0;

  open(tag: Tag, attributes: Attributes, depth: number): void {
    let hint = regionHint(tag, attributes);
    if (hint === 'header') hint = this.contentBlocks > 0 ? 'none' : 'header';
    if (hint === 'main' || hint === 'article') this.contentBlocks++;
    this.innermost = { first: this.lengths.length, end: 0, depth, hint, outer: this.innermost };
  }

  close(depth: number): void {
    const region = this.innermost;
    if (region?.depth !== depth) return;
    this.innermost = region.outer;
    region.end = this.lengths.length;
    if (region.hint === 'main' || region.hint === 'article') this.contentBlocks--;
    if (region.end - region.first > (region.hint === 'none' ? 1 : 0)) this.regions.push(region);
  }

  addLine(length: number, linkedLength: number): void {
    this.lengths.push(length);
    this.linkedLengths.push(Math.min(linkedLength, length));
  }

  find(): number[] {
    const isBoilerplate = this.markNamedRegions();
    const prose = this.proseBefore(isBoilerplate);
    const proseIn = ({ first, end }: Region): number => prose[end] - prose[first];
    const total = prose[this.lengths.length];
    const main = this.regions.findLast((region) => region.hint === 'main' && proseIn(region) >= total * WRAPPER_SHARE);
    const core =
      total < LEAST_CORE_PROSE ? undefined : this.regions.find((each) => proseIn(each) >= total * CORE_SHARE);
    const boilerplate: number[] = [];
    for (let line = 0; line < this.lengths.length; line++) {
      if (isBoilerplate[line] || isOutside(line, main) || (isOutside(line, core) && this.isLinked(line)))
        boilerplate.push(line);
    }
    // A page always has content.
    return boilerplate.length < this.lengths.length ? boilerplate : [];
  }

  private markNamedRegions(): Uint8Array {
    const count = this.lengths.length;
    const prose = this.proseBefore(new Uint8Array(count));
    const changes = new Int32Array(count + 1);
    for (const { first, end, hint } of this.regions) {
      if (hint !== 'boilerplate' && hint !== 'header') continue;
      if (prose[end] - prose[first] > Math.max(prose[count] * WRAPPER_SHARE, LEAST_CORE_PROSE)) continue;
      changes[first]++;
      changes[end]--;
    }
    const isBoilerplate = new Uint8Array(count);
    for (let line = 0, open = 0; line < count; line++) isBoilerplate[line] = (open += changes[line]) > 0 ? 1 : 0;
    return isBoilerplate;
  }

  /** For each line, how much prose comes before it. */
  private proseBefore(isLeftOut: Uint8Array): Int32Array {
    const sums = new Int32Array(this.lengths.length + 1);
    for (let line = 0; line < this.lengths.length; line++) {
      const unlinked = this.lengths[line] - this.linkedLengths[line];
      sums[line + 1] = sums[line] + (isLeftOut[line] || unlinked < LEAST_PROSE_LENGTH ? 0 : unlinked);
    }
    return sums;
  }

  private isLinked(line: number): boolean {
    return this.linkedLengths[line] > this.lengths[line] * LINKED_SHARE;
  }
}
