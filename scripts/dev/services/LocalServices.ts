import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError, SERVICE_NAMES, type ServiceName, UnknownFormatError } from '../../../common/index.js';
import { localMariaDb } from './localMariaDb.js';
import { localOpenSearch } from './localOpenSearch.js';
import { localRabbitMq } from './localRabbitMq.js';
import { localRedis } from './localRedis.js';
import type { Layout, LocalService, ServiceRecipe } from './LocalService.js';

const DEFAULT_PORT = 17300;
const OWNER_ONLY = { mode: 0o600 };
const RECIPES: Record<ServiceName, ServiceRecipe> = {
  redis: localRedis,
  rabbitmq: localRabbitMq,
  mysql: localMariaDb,
  opensearch: localOpenSearch,
};

export type LayoutChoices = Partial<Pick<Layout, 'port' | 'redisNodes' | 'opensearchHome'>>;

/** The four services on loopback, with all their data in one folder. */
export class LocalServices {
  /** A settings file for Dowser, with their URLs. */
  readonly settingsFile: string;
  readonly urls: Record<ServiceName, string>;
  private readonly services: Record<ServiceName, LocalService>;

  constructor(folder: string, choices: LayoutChoices = {}) {
    const root = resolve(folder);
    mkdirSync(root, { recursive: true });
    const layout = settleLayout(join(root, 'layout.json'), choices);
    const byName = <Value>(valueOf: (name: ServiceName) => Value): Record<ServiceName, Value> =>
      Object.fromEntries(SERVICE_NAMES.map((name) => [name, valueOf(name)])) as Record<ServiceName, Value>;
    this.services = byName((name) => RECIPES[name](root, layout));
    this.urls = byName((name) => this.services[name].url);
    this.settingsFile = join(root, 'dowser.json');
    if (!existsSync(this.settingsFile))
      writeFileSync(this.settingsFile, JSON.stringify(this.urls, null, 2), OWNER_ONLY);
  }

  static existIn(folder: string): boolean {
    return existsSync(join(folder, 'layout.json'));
  }

  /** If one fails, the others have still had their start, so that `stop` finds all that runs. */
  async start(names: readonly ServiceName[] = SERVICE_NAMES): Promise<void> {
    const starts = names.map((name) => this.services[name].start());
    await Promise.allSettled(starts);
    await Promise.all(starts);
  }

  async stop(names: readonly ServiceName[] = SERVICE_NAMES, signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    await Promise.all(names.map((name) => this.services[name].stop(signal)));
  }
}

/** Redis keeps its ports and nodes with its data, so those are chosen once for a folder. */
function settleLayout(path: string, { port, redisNodes, opensearchHome }: LayoutChoices): Layout {
  const layout: Layout = existsSync(path)
    ? (JSON.parse(readFileSync(path, 'utf8')) as Layout)
    : {
        version: 1,
        port: port ?? DEFAULT_PORT,
        redisNodes: redisNodes ?? 1,
        password: randomBytes(18).toString('hex'),
      };
  if (layout.version !== 1) throw new UnknownFormatError(path, layout.version, 1);
  if ((port ?? layout.port) !== layout.port || (redisNodes ?? layout.redisNodes) !== layout.redisNodes)
    throw new InputError(
      `${path} was made for other ports or Redis nodes. Leave those flags out, or give a new --dir.`,
    );
  if (opensearchHome !== undefined) layout.opensearchHome = resolve(opensearchHome);
  writeFileSync(path, JSON.stringify(layout, null, 2), OWNER_ONLY);
  return layout;
}
