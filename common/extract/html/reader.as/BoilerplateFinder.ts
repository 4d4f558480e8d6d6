import { Question, RegionHint } from '../vocabulary';
import { Name } from './attributeNames';
import { Attributes } from './Attributes';
import { IntList } from './IntList';
import { Tag, Trait } from './Tag';
import { ARTICLE, HEADER, MAIN, P, SECTION } from './tags';

/** A line with less unlinked text than this is a label, not prose. */
const LEAST_PROSE_LENGTH = 60;
/** A block that holds this share of the prose is the content or wraps it, whatever it is called. */
const WRAPPER_SHARE = 0.5;
/** The innermost block with this share of the remaining prose is taken for the content. */
const CORE_SHARE = 0.85;
const LEAST_CORE_PROSE = 500;
const LINKED_SHARE = 0.6;

/** The lines from `first` up to `end` that one block element holds. */
class Region {
  constructor(
    public first: i32,
    public end: i32,
    public depth: i32,
    public hint: RegionHint,
  ) {}

  get isContent(): bool {
    return this.hint === RegionHint.main || this.hint === RegionHint.article;
  }

  /** `prose` has, for each line, how much comes before it. */
  proseIn(prose: StaticArray<i32>): f64 {
    return prose[this.end] - prose[this.first];
  }
}

/** Guesses from one page alone which of its lines are menus, footers, banners and comments. */
export class BoilerplateFinder {
  private readonly lengths: IntList = new IntList();
  private readonly linkedLengths: IntList = new IntList();
  /** The first `openCount` are open, the innermost last. The rest are used again. */
  private readonly stack: Region[] = [];
  private openCount: i32 = 0;
  /** Inner ones come before those around them. */
  private readonly regions: Region[] = [];
  private contentBlocks: i32 = 0;

  open(tag: Tag, attributes: Attributes, depth: i32): void {
    if (this.openCount === this.stack.length) this.stack.push(new Region(0, 0, 0, RegionHint.none));
    const region = this.stack[this.openCount++];
    const hint = regionHint(tag, attributes);
    region.first = this.lengths.length;
    region.depth = depth;
    region.hint = hint === RegionHint.header && this.contentBlocks > 0 ? RegionHint.none : hint;
    if (region.isContent) this.contentBlocks++;
  }

  close(depth: i32): void {
    if (this.openCount === 0 || this.stack[this.openCount - 1].depth !== depth) return;
    const region = this.stack[--this.openCount];
    const end = this.lengths.length;
    if (region.isContent) this.contentBlocks--;
    if (end - region.first > (region.hint === RegionHint.none ? 1 : 0))
      this.regions.push(new Region(region.first, end, depth, region.hint));
  }

  addLine(length: i32, linkedLength: i32): void {
    this.lengths.push(length);
    this.linkedLengths.push(min(linkedLength, length));
  }

  find(): IntList {
    const count = this.lengths.length;
    const isNamed = this.markNamedRegions();
    const prose = this.proseBefore(isNamed);
    const total = f64(prose[count]);
    let main: Region | null = null;
    let core: Region | null = null;
    for (let at = 0; at < this.regions.length; at++) {
      const region = this.regions[at];
      if (region.hint === RegionHint.main && region.proseIn(prose) >= total * WRAPPER_SHARE) main = region;
      if (!core && total >= LEAST_CORE_PROSE && region.proseIn(prose) >= total * CORE_SHARE) core = region;
    }
    const boilerplate = new IntList();
    for (let line = 0; line < count; line++)
      if (isNamed[line] || isOutside(line, main) || (isOutside(line, core) && this.isLinked(line)))
        boilerplate.push(line);
    // A page always has content.
    return boilerplate.length < count ? boilerplate : new IntList();
  }

  private markNamedRegions(): StaticArray<bool> {
    const count = this.lengths.length;
    const isNamed = new StaticArray<bool>(count);
    const prose = this.proseBefore(isNamed);
    const changes = new StaticArray<i32>(count + 1);
    for (let at = 0; at < this.regions.length; at++) {
      const region = this.regions[at];
      if (region.hint !== RegionHint.boilerplate && region.hint !== RegionHint.header) continue;
      if (region.proseIn(prose) > max<f64>(f64(prose[count]) * WRAPPER_SHARE, LEAST_CORE_PROSE)) continue;
      changes[region.first]++;
      changes[region.end]--;
    }
    for (let line = 0, open = 0; line < count; line++) {
      open += changes[line];
      isNamed[line] = open > 0;
    }
    return isNamed;
  }

  private proseBefore(isLeftOut: StaticArray<bool>): StaticArray<i32> {
    const sums = new StaticArray<i32>(this.lengths.length + 1);
    for (let line = 0; line < this.lengths.length; line++) {
      const unlinked = this.lengths.get(line) - this.linkedLengths.get(line);
      sums[line + 1] = sums[line] + (isLeftOut[line] || unlinked < LEAST_PROSE_LENGTH ? 0 : unlinked);
    }
    return sums;
  }

  private isLinked(line: i32): bool {
    return f64(this.linkedLengths.get(line)) > f64(this.lengths.get(line)) * LINKED_SHARE;
  }
}

function isOutside(line: i32, region: Region | null): bool {
  return region !== null && (line < region.first || line >= region.end);
}

function regionHint(tag: Tag, attributes: Attributes): RegionHint {
  const byTag = hintOfTag(tag);
  if (attributes.isEmpty || (byTag === RegionHint.none && !tag.has(Trait.namedBlock))) return byTag;
  const byRole = attributes.ask(Name.role, Question.regionHint) as RegionHint;
  if (byRole !== RegionHint.unknown) return byRole;
  if (byTag !== RegionHint.none) return byTag;
  if (attributes.says(Name.className, Question.namesBoilerplate)) return RegionHint.boilerplate;
  const hasNamingId = !tag.is(SECTION) && !tag.is(P) && attributes.says(Name.id, Question.namesBoilerplate);
  return hasNamingId && !attributes.says(Name.className, Question.namesContent)
    ? RegionHint.boilerplate
    : RegionHint.none;
}

function hintOfTag(tag: Tag): RegionHint {
  if (tag.is(MAIN)) return RegionHint.main;
  if (tag.is(ARTICLE)) return RegionHint.article;
  if (tag.is(HEADER)) return RegionHint.header;
  return tag.has(Trait.aside) ? RegionHint.boilerplate : RegionHint.none;
}
