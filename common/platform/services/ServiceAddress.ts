import { isIP } from 'node:net';
import { DowserError, errorCode, errorMessage, InputError, ServiceError } from '../errors.js';
import { loadLate } from '../loadLate.js';
import type { ServiceName } from '../settings/clusterSettings.js';

export const CONNECT_TIMEOUT_MS = 5000;

const SLOW_MS = 20_000;

const SERVICES: Record<ServiceName, { title: string; port: number; tlsPort: number }> = {
  redis: { title: 'Redis', port: 6379, tlsPort: 6379 },
  rabbitmq: { title: 'RabbitMQ', port: 5672, tlsPort: 5671 },
  mysql: { title: 'The database', port: 3306, tlsPort: 3306 },
  opensearch: { title: 'OpenSearch', port: 80, tlsPort: 443 },
};
const TLS_SCHEMES = ['rediss:', 'amqps:', 'mysqls:', 'mariadbs:', 'https:'];

/** Where a service is, and how to log in. Every message about a service is made here, so that none holds a secret. */
export class ServiceAddress {
  readonly hostname: string;
  readonly port: number;
  readonly username: string;
  readonly password: string;
  /** Decoded, and without its first slash. */
  readonly path: string;
  readonly tls?: { ca?: string[]; servername?: string };
  /** Its name, host and port. */
  readonly label: string;
  notify: (notice: string) => void = () => {};
  private toldSlowAt = -Infinity;

  constructor(
    private readonly name: ServiceName,
    text: string,
    authorities: string[] = [],
  ) {
    const url = new URL(text);
    const { title, port, tlsPort } = SERVICES[name];
    this.hostname = url.hostname.replace(/^\[|\]$/g, '');
    if (TLS_SCHEMES.includes(url.protocol)) {
      this.tls = {
        ca:
          authorities.length > 0
            ? [...loadLate<typeof import('node:tls')>('node:tls').rootCertificates, ...authorities]
            : undefined,
        servername: isIP(this.hostname) ? undefined : this.hostname,
      };
    }
    this.port = Number(url.port) || (this.tls ? tlsPort : port);
    this.username = decodeURIComponent(url.username);
    this.password = decodeURIComponent(url.password);
    this.path = decodeURIComponent(url.pathname.slice(1));
    this.label = `${title} at ${url.hostname}:${this.port}`;
  }

  /** Says so if an answer is long in coming, since a service that is frozen fails only minutes later. */
  watch<Answer>(answer: Promise<Answer>): Promise<Answer> {
    const timer = setTimeout(() => {
      if (performance.now() - this.toldSlowAt < SLOW_MS) return;
      this.toldSlowAt = performance.now();
      this.notify(`${this.label} has not answered for ${SLOW_MS / 1000} s. Waiting for it.`);
    }, SLOW_MS);
    return answer.finally(() => clearTimeout(timer));
  }

  /** A client's own error is not kept as the cause, since it may hold the command that logged in. */
  failure(error: unknown): DowserError {
    if (error instanceof DowserError) return error;
    const said = errorMessage(error) || (errorCode(error) ?? 'no answer');
    const cause = (this.password === '' ? said : said.replaceAll(this.password, '***')).replace(/\s+/g, ' ');
    const remedy = /certificate/i.test(cause)
      ? 'Use the name on its certificate, and give a private authority with --service-ca.'
      : `Check that it runs, and the address and login in --${this.name}.`;
    return new ServiceError(`${this.label} is unavailable: ${cause.slice(0, 300).replace(/\.$/, '')}. ${remedy}`);
  }
}

/** The client libraries are optional, so that the embedded set-up needs none. */
export function loadClient<Library>(name: string): Library {
  try {
    return loadLate<Library>(name);
  } catch (error) {
    if (errorCode(error) !== 'MODULE_NOT_FOUND') throw error;
    throw new InputError(
      'A cluster needs its client libraries. Run, where Dowser is installed: npm install amqplib ioredis mysql2',
    );
  }
}
