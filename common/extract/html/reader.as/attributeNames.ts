import { spells } from './units';

/** The attributes that the kernel itself looks at. */
export enum Name {
  other = 1,
  alt,
  ariaHidden,
  className,
  color,
  colspan,
  datetime,
  encoding,
  face,
  href,
  id,
  itemprop,
  name,
  rel,
  role,
  shadowrootmode,
  size,
  src,
  type,
}

/** In the same order, from `alt` on. */
const SPELLINGS =
  'alt aria-hidden class color colspan datetime encoding face href id itemprop name rel role shadowrootmode size src type'.split(
    ' ',
  );

export function nameAt(start: i32, length: i32): Name {
  for (let at = 0; at < SPELLINGS.length; at++)
    if (SPELLINGS[at].length === length && spells(SPELLINGS[at], start)) return (Name.alt + at) as Name;
  return Name.other;
}
