export enum Trait {
  void = 1 << 0,
  heading = 1 << 1,
  closesParagraph = 1 << 2,
  tablePart = 1 << 3,
  integrationPoint = 1 << 4,
  leavesForeignContent = 1 << 5,
  special = 1 << 6,
  marker = 1 << 7,
  formatting = 1 << 8,
  headContent = 1 << 9,
  endsByItself = 1 << 10,
  rawText = 1 << 11,
  holdsOnlyText = 1 << 12,
  /** Formatting that was left open does not go on around it. */
  outsideFormatting = 1 << 13,
  holdsStandIn = 1 << 14,
  block = 1 << 15,
  unshown = 1 << 16,
  stressing = 1 << 17,
  describesPage = 1 << 18,
  namedBlock = 1 << 19,
  aside = 1 << 20,
  /** It only styles its text. Such elements are most of many pages. */
  plainInline = 1 << 21,
}

export enum Namespace {
  html,
  svg,
  math,
}

/** What HTML says about the elements of one name in one namespace. */
export class Tag {
  traits: i32 = 0;
  /** The depth of the innermost such element that is open, or -1. */
  openAt: i32 = -1;
  /** The tags of its name in each namespace. */
  private html: Tag | null = null;
  private svg: Tag | null = null;
  private math: Tag | null = null;

  constructor(
    readonly name: string,
    readonly namespace: Namespace,
  ) {}

  static create(name: string): Tag {
    const tag = new Tag(name, Namespace.html);
    tag.html = tag;
    return tag;
  }

  has(traits: i32): bool {
    return (this.traits & traits) !== 0;
  }

  /** Whether it has the name of a tag of HTML, in whatever namespace. */
  is(html: Tag): bool {
    return this.html === html;
  }

  /** Of a tag of HTML: its namesake in SVG or MathML. */
  within(namespace: Namespace): Tag {
    let namesake = namespace === Namespace.svg ? this.svg : this.math;
    if (namesake) return namesake;
    namesake = new Tag(this.name, namespace);
    namesake.html = this;
    if (namespace === Namespace.svg) this.svg = namesake;
    else this.math = namesake;
    return namesake;
  }
}

/** The depth of the innermost open element with any of these tags, or -1. */
export function innermost(tags: Tag[]): i32 {
  let depth = -1;
  for (let at = 0; at < tags.length; at++) depth = max(depth, unchecked(tags[at]).openAt);
  return depth;
}
