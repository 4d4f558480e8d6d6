import { ipaddr } from '../frontier/urls/hosts.js';
import { FetchError } from './FetchError.js';

export type Variables = Readonly<Record<string, string | undefined>>;

const PROXY_SCHEMES = ['http:', 'https:', 'socks5:', 'socks5h:'];

export const portOf = ({ port, protocol }: URL): number => Number(port) || (protocol === 'https:' ? 443 : 80);

export const withoutBrackets = (hostname: string): string => hostname.replace(/^\[(.*)\]$/, '$1');

/** Which proxy the usual environment variables name for a URL. */
export class Proxies {
  private readonly forHttp: string;
  private readonly forHttps: string;
  private readonly exemptions: ((hostname: string, port: number) => boolean)[];

  constructor(variables: Variables) {
    const variable = (name: string): string => (variables[name] || variables[name.toUpperCase()] || '').trim();
    this.forHttp = variable('http_proxy') || variable('all_proxy');
    this.forHttps = variable('https_proxy') || variable('all_proxy') || this.forHttp;
    this.exemptions = variable('no_proxy')
      .toLowerCase()
      .split(/[,\s]+/)
      .filter((entry) => entry !== '')
      .map(exemption);
  }

  /** An unusable proxy fails only the requests that need it, and they never go round it. */
  proxyFor(url: URL): URL | undefined {
    const value = url.protocol === 'https:' ? this.forHttps : this.forHttp;
    if (value === '' || this.exemptions.some((exempts) => exempts(withoutBrackets(url.hostname), portOf(url))))
      return undefined;
    const proxy = URL.parse(value.includes('://') ? value : `http://${value}`);
    if (proxy?.hostname && PROXY_SCHEMES.includes(proxy.protocol)) return proxy;
    throw new FetchError(
      `unusable proxy: ${url.protocol.slice(0, -1)}_proxy or all_proxy must be an http, https or socks5 address, like http://proxy:3128`,
      'final',
    );
  }
}

/** As in curl, a range covers only hosts that are written as addresses: no name is looked up for it. */
function exemption(entry: string): (hostname: string, port: number) => boolean {
  if (entry === '*') return () => true;
  const [, host = entry, onlyPort] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  const name = host.replace(/^\*?\.|[[\]]|\.$/g, '');
  const cidr = name.includes('/') ? name : `${name}/${name.includes(':') ? 128 : 32}`;
  const range = ipaddr.isValidCIDR(cidr) ? ipaddr.parseCIDR(cidr) : undefined;
  return (hostname, port) => {
    if (onlyPort !== undefined && Number(onlyPort) !== port) return false;
    if (!range) return `.${hostname.replace(/\.$/, '')}`.endsWith(`.${name}`);
    const address = ipaddr.isValid(hostname) ? ipaddr.parse(hostname) : undefined;
    return address?.kind() === range[0].kind() && address.match(range);
  };
}
