import type { ClusterStatus } from '../../common/index.js';
import { formatCount, formatNumber, formatTable } from './format.js';

export function describeCluster({ workers, queues, hosts }: ClusterStatus): string[] {
  const lags = Object.entries(queues).map(([name, messages]) => `${name} ${formatNumber(messages)}`);
  const rows = workers.map(({ role, machine, pid, startedAt }) => [
    role,
    machine,
    String(pid),
    new Date(startedAt).toLocaleString('sv'),
  ]);
  return [
    ...(lags.length > 0 ? [`Messages waiting: ${lags.join(', ')}`] : []),
    ...(hosts
      ? [`Hosts with work: ${formatNumber(hosts.leased)} leased, ${formatNumber(hosts.waiting)} waiting for a crawler`]
      : []),
    ...(hosts ? [`Workers: ${formatCount(workers.length, 'process', 'processes')}`] : []),
    ...formatTable(rows).map((line) => `  ${line}`),
  ];
}
