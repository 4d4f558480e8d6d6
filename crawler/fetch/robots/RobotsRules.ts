import { Wildcard } from '../../../common/index.js';

export interface RobotsRule {
  allows: boolean;
  /** The line of the file, as written, and its number from 1. */
  line: string;
  lineNumber: number;
}

interface CompiledRule extends RobotsRule {
  wildcard: Wildcard;
  length: number;
}

interface Group {
  isPresent: boolean;
  rules: CompiledRule[];
  crawlDelay?: number;
}

const DIRECTIVE = /^\s*(user[ _-]?agent|allow|diss?all?ow|crawl[ _-]?delay|site-?map)(?:\s*:|\s)\s*(.*)$/i;
const NEEDS_NORMALISING = /%[0-9a-f]{2}|[^\w\-.~!$&()*+,;=:@/?%[\]]/gi;

/** The part of a robots.txt (RFC 9309) that concerns one crawler. */
export class RobotsRules {
  readonly sitemaps: string[] = [];
  /** In seconds. */
  readonly crawlDelay: number;
  private readonly rules: CompiledRule[];

  constructor(file: Uint8Array, robotName: string) {
    const own: Group = { isPresent: false, rules: [] };
    const anyone: Group = { isPresent: false, rules: [] };
    this.parse(file, (agent) => {
      if (/^\*(?:\s|$)/.test(agent)) return anyone;
      return /^[a-z_-]*/i.exec(agent)?.[0].toLowerCase() === robotName.toLowerCase() ? own : undefined;
    });
    const group = own.isPresent ? own : anyone;
    // The longest match decides, and Allow wins a tie.
    this.rules = group.rules.sort((a, b) => b.length - a.length || Number(b.allows) - Number(a.allows));
    this.crawlDelay = group.crawlDelay ?? 0;
  }

  /** The rule that forbids a path with its query, if one does. */
  forbiddingRule(target: string): RobotsRule | undefined {
    if (this.rules.length === 0) return undefined;
    const subject = normalise(Buffer.from(target).toString('latin1')).replaceAll('*', '%2A').replaceAll('$', '%24');
    const rule = this.rules.find(({ wildcard }) => wildcard.matches(subject));
    return rule?.allows ? undefined : rule;
  }

  private parse(file: Uint8Array, groupFor: (agent: string) => Group | undefined): void {
    let addressed = new Set<Group>();
    // Crawl-delay ends no group, but it is meant only for the agents named just above it.
    let delayed = new Set<Group>();
    let previous = '';
    let hasRules = false;
    // Rules compare bytes, so the file is not decoded.
    const lines = Buffer.from(file)
      .toString('latin1')
      .replace(/^\xef?\xbb?\xbf?/, '')
      .split(/\r\n?|\n/);
    for (const [index, fullLine] of lines.entries()) {
      const line = trimBlanks(fullLine.split('#', 1)[0]);
      const [, name, value] = DIRECTIVE.exec(line) ?? [];
      const directive = name?.slice(0, 1).toLowerCase();
      if (directive === 'u') {
        if (hasRules) addressed = new Set();
        if (previous !== 'u') delayed = new Set();
        hasRules = false;
        const group = groupFor(value);
        if (group) {
          group.isPresent = true;
          addressed.add(group);
          delayed.add(group);
        }
      } else if (directive === 'a' || directive === 'd') {
        hasRules = true;
        const rule = { allows: directive === 'a', line: asUtf8(line), lineNumber: index + 1 };
        if (value !== '') for (const group of addressed) group.rules.push(compile(rule, value));
      } else if (directive === 'c') {
        const seconds = parseFloat(value.replace(',', '.'));
        if (Number.isFinite(seconds))
          for (const group of delayed) group.crawlDelay = Math.max(group.crawlDelay ?? 0, seconds);
      } else if (directive === 's') {
        this.sitemaps.push(asUtf8(value));
      }
      if (directive && directive !== 's') previous = directive;
    }
  }
}

const asUtf8 = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();

/** `trim` would also take the byte A0, which can be the end of a UTF-8 character. */
function trimBlanks(line: string): string {
  let end = line.length;
  while (end > 0 && line.charCodeAt(end - 1) <= 0x20) end--;
  return line.slice(0, end).trimStart();
}

function compile(rule: RobotsRule, value: string): CompiledRule {
  const pattern = normalise(value).replace(/\$(?!$)/g, '%24');
  return { ...rule, wildcard: new Wildcard(pattern), length: pattern.length };
}

/** Gives a rule and a URL the same spelling: needless escapes decoded, and all others in capitals. */
function normalise(bytes: string): string {
  return bytes.replace(NEEDS_NORMALISING, (match) => {
    const code = match.length === 1 ? match.charCodeAt(0) : parseInt(match.slice(1), 16);
    const character = String.fromCharCode(code);
    return /[\w.~-]/.test(character) ? character : `%${code.toString(16).toUpperCase().padStart(2, '0')}`;
  });
}
