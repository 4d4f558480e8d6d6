import { isIP } from 'node:net';
import { InputError, parseWebUrl } from '../../../common/index.js';
import { hostnameOf, isLoopbackHost } from './hosts.js';

const HAS_SCHEME = /^[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))/i;

export interface TypedAddress {
  url: URL;
  schemeGuessed: boolean;
}

/** Reads an address as people type it. With no scheme, a plain name gets https, and a local or numbered one http. */
export function readAddress(typed: string, source: string): TypedAddress {
  const text = typed.trim().replace(/^["'<“‘](.*)["'>”’]$/, '$1');
  const schemeGuessed = !HAS_SCHEME.test(text);
  const url = parseWebUrl(schemeGuessed ? `https://${text}` : text);
  if (!url || /^(?:[./\\]|https?\/)/i.test(text) || !/^[\w.-]+$|^\[/.test(url.hostname)) {
    const shown = text.replace(/^(\w+:\/\/)?.*@/s, '$1').slice(0, 100);
    throw new InputError(`${source}: "${shown}" is not a web address. Write it like https://example.org/docs/.`);
  }
  if (!schemeGuessed || /^[^/]*:8?443(?:\/|$)/.test(text)) return { url, schemeGuessed: false };
  const isLocal = url.port !== '' || isLoopbackHost(url.host) || isIP(hostnameOf(url.host)) !== 0;
  return isLocal ? { url: new URL(`http://${text}`), schemeGuessed: false } : { url, schemeGuessed };
}

/** The folder that a seed stands for: `/docs/` for `/docs`, `/docs/`, `/docs/3.12` and `/docs/index.html`. */
export function folderOf(url: string): string {
  const path = url.split('?', 1)[0];
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  return path === folder || /\.[a-z][a-z0-9]*$/i.test(path.slice(folder.length)) ? folder : `${path}/`;
}

export const withOtherSlash = (url: string): string => (url.endsWith('/') ? url.slice(0, -1) : `${url}/`);
