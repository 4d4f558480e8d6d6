import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import { ipaddr } from '../frontier/urls/hosts.js';
import { FetchError } from './FetchError.js';

export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

export const systemResolver: Resolver = (hostname) => lookup(hostname, { all: true });

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');
const NAT64 = ipaddr.IPv6.parseCIDR('64:ff9b::/96');

/** Anything that is not known to be on the public internet counts as private. */
export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  if (address instanceof ipaddr.IPv4) return address.range() === 'unicast';
  if (address.match(NAT64)) return isPublicAddress(address.toByteArray().slice(12).join('.'));
  return address.match(GLOBAL_IPV6) && address.range() === 'unicast';
}

/** Keeps a crawled page from leading the crawler into a private network. */
export class AddressGuard {
  private readonly privateNames = new Set<string>();

  constructor(private readonly resolver: Resolver) {}

  /** The addresses of a host. Throws FetchError if one is private, and that is not allowed. */
  async resolve(hostname: string, mayBePrivate: boolean): Promise<LookupAddress[]> {
    const family = isIP(hostname);
    const addresses = family ? [{ address: hostname, family }] : await this.resolver(hostname);
    const found = addresses.find(({ address }) => !isPublicAddress(address));
    if (found && !mayBePrivate) {
      throw new FetchError(
        `private address: ${found.address}; name the host as a seed, or use --allow-private`,
        'final',
      );
    }
    if (found) this.privateNames.add(hostname);
    return addresses;
  }

  /** Whether a host that was allowed to be private turned out to be. */
  isPrivate(hostname: string): boolean {
    return isIP(hostname) ? !isPublicAddress(hostname) : this.privateNames.has(hostname);
  }

  /** For sockets, so that the address that is judged is the one connected to, whatever a later look-up would give. */
  lookupFunction(mayBePrivate: boolean): LookupFunction {
    return (hostname, options, callback) => {
      this.resolve(hostname, mayBePrivate).then(
        (addresses) =>
          options.all ? callback(null, addresses) : callback(null, addresses[0].address, addresses[0].family),
        (error: Error) => callback(error, ''),
      );
    };
  }
}
