import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Cluster, type ClusterSettings, readClusterSettings, SettingSources } from '../../../../common/index.js';
import { LocalServices } from '../../services/LocalServices.js';
import type { Workspace } from '../harness/Workspace.js';

const PORT = 17500;
const PID_FILES = {
  Redis: 'redis-1/redis',
  RabbitMQ: 'rabbitmq/rabbitmq',
  MariaDB: 'mariadb/mariadb',
  OpenSearch: 'opensearch/opensearch',
};

export interface BenchCluster {
  cluster: Cluster;
  /** What points a command at it. */
  flags: string[];
}

/** Fresh local services for one benchmark. */
export class BenchServices {
  private readonly folder = mkdtempSync(join(tmpdir(), 'dowser-services-'));
  private readonly services: LocalServices;

  constructor(
    private readonly workspace: Workspace,
    opensearchHome?: string,
  ) {
    // OpenSearch runs as another user where this runs as root.
    chmodSync(this.folder, 0o711);
    this.services = new LocalServices(this.folder, { port: PORT, opensearchHome });
  }

  async during(work: () => Promise<void>): Promise<void> {
    const interrupted = new Promise<void>((resolve) => process.removeAllListeners('SIGINT').on('SIGINT', resolve));
    try {
      await this.services.start();
      await Promise.race([work(), interrupted]);
    } finally {
      await this.services.stop(undefined, 'SIGKILL');
      rmSync(this.folder, { recursive: true, force: true });
    }
  }

  newCluster(): BenchCluster {
    const clusterName = `b${randomBytes(4).toString('hex')}`;
    const values = { ...this.services.urls, mysql: `${this.services.urls.mysql}_${clusterName}`, clusterName };
    const file = this.workspace.path(`${clusterName}.json`);
    writeFileSync(file, JSON.stringify(values));
    return {
      cluster: new Cluster(readClusterSettings(new SettingSources(values)) as ClusterSettings),
      flags: ['--settings', file],
    };
  }

  /** The processor seconds that each service has used so far, and the commands that have ended. */
  processorSeconds(): Record<string, number> {
    const ticks = Number(execFileSync('getconf', ['CLK_TCK'], { encoding: 'utf8' }));
    const secondsOf = (pid: string, firstField: number): number => {
      const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
      return (Number(fields[firstField]) + Number(fields[firstField + 1])) / ticks;
    };
    const seconds: Record<string, number> = { Dowser: secondsOf('self', 13) };
    for (const [name, file] of Object.entries(PID_FILES)) {
      const [leader] = readFileSync(join(this.folder, `${file}.process`), 'utf8').split('\n');
      const pids = execFileSync('ps', ['-o', 'pid=', '--sid', leader], { encoding: 'utf8' }).trim().split(/\s+/);
      seconds[name] = pids.reduce((sum, pid) => sum + secondsOf(pid, 11), 0);
    }
    return seconds;
  }
}
