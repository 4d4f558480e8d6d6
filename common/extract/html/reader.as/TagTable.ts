import { NameCache } from './NameCache';
import { Tag } from './Tag';
import { KNOWN_TAGS } from './tags';
import { addressOf, endsName, unitAt } from './units';

const recent = new NameCache();
/** Such a tag lasts only as long as its page. */
let remembersUnknownTag = false;

/** The tags of one page: one for each name, however the page spells it. */
export class TagTable {
  /** Of the name that was read last. */
  nameEnd: i32 = 0;
  private readonly unknown: Map<string, Tag> = new Map<string, Tag>();

  constructor() {
    if (remembersUnknownTag) recent.clear();
    remembersUnknownTag = false;
  }

  read(start: i32): Tag {
    const remembered = recent.read(start);
    this.nameEnd = start + recent.length;
    return remembered !== 0 && endsName(unitAt(this.nameEnd)) ? changetype<Tag>(remembered) : this.readAnew(start);
  }

  private readAnew(start: i32): Tag {
    while (!endsName(unitAt(this.nameEnd))) this.nameEnd++;
    const length = this.nameEnd - start;
    const tag = this.named(String.UTF16.decodeUnsafe(addressOf(start), addressOf(length)).toLowerCase());
    if (length === recent.length) recent.remember(changetype<usize>(tag));
    return tag;
  }

  private named(name: string): Tag {
    if (KNOWN_TAGS.has(name)) return KNOWN_TAGS.get(name);
    remembersUnknownTag = true;
    if (!this.unknown.has(name)) this.unknown.set(name, Tag.create(name));
    return this.unknown.get(name);
  }
}
