import * as v from 'valibot';
import { InputError } from '../errors.js';
import {
  flagName,
  numberBetween,
  optionalSetting,
  type Setting,
  setting,
  type SettingsOf,
  someText,
} from './definition.js';
import type { SettingSources } from './SettingSources.js';

export const SERVICE_NAMES = ['redis', 'rabbitmq', 'mysql', 'opensearch'] as const;
export type ServiceName = (typeof SERVICE_NAMES)[number];

function isDecodable({ username, password, pathname }: URL): boolean {
  try {
    return [username, password, pathname].map(decodeURIComponent).length > 0;
  } catch {
    return false;
  }
}

/** A query is refused, since an option such as `?ssl=true` that was passed over would send the login in the clear. */
function serviceSetting(schemes: string[], path: RegExp, example: string, help: string): Setting<string | undefined> {
  const isValid = (text: string): boolean => {
    const url = URL.parse(text);
    if (!url || !schemes.includes(url.protocol.slice(0, -1)) || url.hostname === '') return false;
    return url.search + url.hash === '' && path.test(url.pathname) && isDecodable(url);
  };
  const message =
    `must be a URL such as ${example}, or ${schemes[1]}:// for TLS, with no query, ` +
    'and with any / ? # % in the password escaped as in %23';
  return optionalSetting('URL', v.pipe(someText, v.check(isValid, message)), help);
}

const clusterName = v.pipe(
  someText,
  v.toLowerCase(),
  v.regex(/^[a-z][a-z\d_]{0,31}$/, 'must be up to 32 letters, digits and underscores, starting with a letter'),
);

/** Every command takes these. With the four URLs it works on the cluster, and not on a data folder. */
export const clusterSettings = {
  redis: serviceSetting(
    ['redis', 'rediss'],
    /^\/?\d*$/,
    'redis://:PASSWORD@HOST:6379',
    'Redis, or any node of a Redis Cluster',
  ),
  rabbitmq: serviceSetting(['amqp', 'amqps'], /^\/?[^/]*$/, 'amqp://USER:PASSWORD@HOST:5672', 'RabbitMQ'),
  mysql: serviceSetting(
    ['mysql', 'mysqls', 'mariadb', 'mariadbs'],
    /^\/[\w$-]+$/,
    'mysql://USER:PASSWORD@HOST:3306/DATABASE',
    'MySQL or MariaDB',
  ),
  opensearch: serviceSetting(['http', 'https'], /^/, 'http://USER:PASSWORD@HOST:9200', 'OpenSearch'),
  serviceCa: optionalSetting('FILE', someText, 'also trust the authorities in this PEM file, for TLS to the services'),
  clusterName: setting('NAME', clusterName, 'dowser', 'what the names of keys, queues and the index begin with'),
  leaseTime: setting(
    'SECONDS',
    numberBetween(1, 3600, false),
    15,
    'a crawler that is silent this long loses its hosts',
  ),
  maxBacklog: setting(
    'N',
    numberBetween(1, Infinity, true),
    200_000,
    'crawlers wait while a queue has this many messages',
  ),
  shards: setting('N', numberBetween(1, 1024, true), 2, 'the shards of a new index'),
  replicas: setting(
    'N',
    numberBetween(0, 16, true),
    1,
    'the copies of each shard of a new index, where there are nodes for them',
  ),
};

export type ClusterSettings = Omit<SettingsOf<typeof clusterSettings>, ServiceName> & Record<ServiceName, string>;

/** Undefined if no service is named. */
export function readClusterSettings(sources: SettingSources): ClusterSettings | undefined {
  const settings = sources.read(clusterSettings);
  const missing = SERVICE_NAMES.filter((name) => settings[name] === undefined);
  if (missing.length === SERVICE_NAMES.length) return undefined;
  if (missing.length === 0) return settings as ClusterSettings;
  throw new InputError(
    `A cluster needs all four services. Give ${missing.map(flagName).join(' and ')} too, or none of them for a data folder.`,
  );
}
