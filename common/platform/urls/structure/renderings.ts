import { originOf, targetOf } from '../normalise.js';

/** An address that asks for another page in a special way: to print, as source, or as it once was. */
export interface Rendering {
  /** The address without that wish. */
  originalUrl: string;
  /** Otherwise the mark may be an ordinary word or an id, and the texts must show that the pages are one. */
  isSure: boolean;
}

const PURPOSES =
  'print|printable|printer|raw|plain|source|amp|embed|edit|history|diff|revisions?|blame|annotate|export\\w*';
const SURE_PARAMETER = new RegExp(
  '^(?:(?:oldid|rev|revision|revid|rev_id|diff)=.*\\d.*|redirect=no|(?:print|printable|amp|raw)(?:=(?:|1|yes|true))?|' +
    `(?:action|do|output|tmpl)=(?:${PURPOSES})|(?:view|format|mode|layout|display)=(?:print\\w*|raw|amp))$`,
  'i',
);
/** The second kind is the hash of a commit. */
const LIKELY_PARAMETER = new RegExp(`^[^=]+=(?:${PURPOSES}|[\\da-f]{40})$`, 'i');
const LIKELY_IN_PATH = new RegExp(
  `/_?(?:${PURPOSES}|sources|[\\da-f]{40})(?=/|$)|[._-](?:print|amp)(?=\\.\\w+$|/?$)`,
  'gi',
);

export function renderingOf(url: string): Rendering | undefined {
  const [path, query = ''] = targetOf(url).split('?', 2);
  const parameters = query === '' ? [] : query.split('&');
  const kept = parameters.filter((each) => !SURE_PARAMETER.test(each) && !LIKELY_PARAMETER.test(each));
  const isSure = parameters.some((each) => SURE_PARAMETER.test(each));
  const plainPath = kept.length < parameters.length ? path : path.replace(LIKELY_IN_PATH, '') || '/';
  if (plainPath === path && kept.length === parameters.length) return undefined;
  return { originalUrl: originOf(url) + plainPath + (kept.length > 0 ? `?${kept.join('&')}` : ''), isSure };
}
