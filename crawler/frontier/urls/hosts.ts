import { loadLate } from '../../../common/index.js';

/** To import it, Node would first have to search its source for exports. */
export const ipaddr = loadLate<typeof import('ipaddr.js')>('ipaddr.js');

let suffixes: typeof import('tldts') | undefined;

/** `example.org` of `example.org:8080`, and `::1` of `[::1]`. */
export function hostnameOf(host: string): string {
  return host.startsWith('[') ? host.slice(1, host.indexOf(']')) : host.split(':', 1)[0];
}

/** What one owner registers: `example.co.uk`, or `name.github.io`. An address or a bare name stands for itself. */
export function registrableDomain(host: string): string {
  const hostname = hostnameOf(host);
  const { getDomain } = (suffixes ??= loadLate<typeof import('tldts')>('tldts'));
  return getDomain(hostname, { allowPrivateDomains: true }) ?? hostname;
}

export function isLoopbackHost(host: string): boolean {
  const hostname = hostnameOf(host);
  return ipaddr.isValid(hostname)
    ? ipaddr.process(hostname).range() === 'loopback'
    : /(?:^|\.)localhost\.?$/.test(hostname);
}
