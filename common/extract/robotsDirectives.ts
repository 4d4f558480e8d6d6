/** The name that robots.txt, robots meta tags and X-Robots-Tag address this crawler by. */
export const ROBOT_NAME = 'dowser';

export interface RobotsDirectives {
  noindex: boolean;
  nofollow: boolean;
  noarchive: boolean;
}

/** These take a value after a colon, and must not be mistaken for the name of a crawler. */
const DIRECTIVE_WITH_VALUE = /^(?:max-[\w-]+|unavailable_after)$/;

/** Reads the values of robots meta tags or X-Robots-Tag headers, in which `name:` addresses one crawler. */
export function readRobotsDirectives(values: readonly string[]): RobotsDirectives {
  const words = new Set<string>();
  for (const value of values) {
    let applies = true;
    for (const part of value.toLowerCase().split(/[,;]/)) {
      const prefix = /^\s*([a-z_-]+)\s*:/.exec(part);
      if (prefix && DIRECTIVE_WITH_VALUE.test(prefix[1])) continue;
      if (prefix) applies = prefix[1] === ROBOT_NAME || prefix[1] === 'robots';
      if (applies) for (const word of part.slice(prefix?.[0].length).split(/\s+/)) words.add(word);
    }
  }
  return {
    noindex: words.has('noindex') || words.has('none'),
    nofollow: words.has('nofollow') || words.has('none'),
    noarchive: words.has('noarchive') || words.has('nocache'),
  };
}
