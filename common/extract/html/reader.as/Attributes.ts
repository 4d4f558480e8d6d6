import { Question } from '../vocabulary';
import { AnswerCache, UNKNOWN } from './AnswerCache';
import { Name, nameAt } from './attributeNames';
import { answer } from './host';
import { IntList } from './IntList';
import { NameCache } from './NameCache';
import { decodeReferences } from './references';
import { TextBuffer } from './TextBuffer';
import { AMPERSAND, APOSTROPHE, endsName, EQUALS, find, GREATER, isSpace, QUOTE, SLASH, Span, unitAt } from './units';

const recentNames = new NameCache();
/** By name: where the value is written. */
const valueStarts = new StaticArray<i32>(32);
const valueEnds = new StaticArray<i32>(32);
const answers = new AnswerCache();

/** The attributes of one tag. They are kept as places in the page, since most are never asked for. */
export class Attributes {
  isSelfClosing: bool = false;
  /** A bit for each name. */
  private names: i32 = 0;
  private start: i32 = 0;
  private readonly offsets: IntList = new IntList();
  private keepsOffsets: bool = false;

  constructor(private readonly pageEnd: i32) {}

  get isEmpty(): bool {
    return this.names === 0;
  }

  clear(): void {
    this.names = 0;
    this.isSelfClosing = false;
  }

  /** Reads from the end of a tag's name. Gives the place of its `>`, or the page's end or more. */
  read(start: i32): i32 {
    let at = start;
    this.clear();
    this.start = start;
    while (at < this.pageEnd && unitAt(at) !== GREATER) {
      if (unitAt(at) === SLASH) this.isSelfClosing = unitAt(++at) === GREATER;
      else at = isSpace(unitAt(at)) ? at + 1 : this.readOne(at);
    }
    return at;
  }

  /** For the host, four numbers for each attribute: start and end of the name, and of the value. */
  listAll(): IntList {
    this.offsets.length = 0;
    this.keepsOffsets = true;
    if (!this.isEmpty) this.read(this.start);
    this.keepsOffsets = false;
    return this.offsets;
  }

  /** As in a browser, the first of several counts. */
  get(name: Name): Span | null {
    return this.has(name) ? valueOf(name) : null;
  }

  has(name: Name): bool {
    return (this.names & (1 << name)) !== 0;
  }

  /** As it is written. */
  startsWith(name: Name, unit: i32): bool {
    return this.has(name) && valueEnds[name] > valueStarts[name] && unitAt(valueStarts[name]) === unit;
  }

  /** What the host makes of an attribute's value, or 0 for an element without it. */
  ask(name: Name, question: Question): i32 {
    return this.has(name) ? answerAbout(name, question) : 0;
  }

  says(name: Name, question: Question): bool {
    return this.has(name) && answerAbout(name, question) !== 0;
  }

  private readOne(start: i32): i32 {
    let name = recentNames.read(start) as Name;
    let at = start + max(recentNames.length, 1);
    while (unitAt(at) !== EQUALS && !endsName(unitAt(at))) at++;
    if (at - start !== recentNames.length) name = Name.other;
    else if (!name) recentNames.remember((name = nameAt(start, at - start)));
    this.keepRange(start, at);
    while (isSpace(unitAt(at))) at++;
    if (unitAt(at) !== EQUALS) return this.addValue(name, at, at);
    do at++;
    while (isSpace(unitAt(at)));
    const first = unitAt(at);
    if (first === QUOTE || first === APOSTROPHE)
      return this.addValue(name, at + 1, find(first, at + 1, this.pageEnd)) + 1;
    let end = at;
    while (unitAt(end) !== GREATER && !isSpace(unitAt(end))) end++;
    return this.addValue(name, at, end);
  }

  private addValue(name: Name, start: i32, end: i32): i32 {
    this.keepRange(start, end);
    if (this.has(name)) return end;
    this.names |= 1 << name;
    valueStarts[name] = start;
    valueEnds[name] = end;
    return end;
  }

  private keepRange(start: i32, end: i32): void {
    if (!this.keepsOffsets) return;
    this.offsets.push(start);
    this.offsets.push(end);
  }
}

function valueOf(name: Name): Span {
  const start = valueStarts[name];
  const end = valueEnds[name];
  if (find(AMPERSAND, start, end) === end) return new Span(start, end);
  const decoded = new TextBuffer();
  decodeReferences(start, end, true, decoded);
  return decoded;
}

function answerAbout(name: Name, question: Question): i32 {
  const known = answers.get(question, valueStarts[name], valueEnds[name]);
  if (known !== UNKNOWN) return known;
  const value = valueOf(name);
  const given = answer(question, value.start, value.end);
  answers.set(question, valueStarts[name], valueEnds[name], given);
  return given;
}
