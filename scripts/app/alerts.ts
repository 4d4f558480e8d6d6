import { statfs } from 'node:fs/promises';
import { type Alert, asDiskError, type DataFolder, DiskFileSystem, errorMessage } from '../../common/index.js';
import type { HeldBack } from '../../crawler/index.js';
import { formatCount, formatNumber } from './counts.js';
import type { LiveSettings } from './LiveSettings.js';
import { remedyFor } from './remedies.js';
import type { LoggedRound } from './RoundLog.js';

const LEAST_FREE_BYTES = 16 * 2 ** 20;
const KEPT = 'They are kept, and searches still find them. If the site had a fault, refresh when it is mended.';

const HELD_BACK: Record<HeldBack['reason'], string> = {
  'large-share': `would be dropped at once. ${KEPT}`,
  'one-answer': `now give a login or error page. ${KEPT}`,
  login:
    'now ask for a login. They are kept, for token holders only. To keep them fresh, give a login under "sites" in the settings file.',
  blocked:
    'were refused, and so was robots.txt. The site is probably blocking the crawler, so nothing was changed. If it has gone behind a login, give one under "sites" in the settings file; accepting the change makes its pages private.',
};

export function roundAlerts({ heldBack, failedLogins, failedSeeds, end, queued }: LoggedRound): Alert[] {
  const limit = end === 'page-limit' ? 'maxPages' : end === 'host-budget' ? 'budget' : undefined;
  return [
    ...failedLogins.map(({ host, urls, filter, examples }): Alert => ({
      kind: 'login',
      title: `The login for ${host} failed`,
      message: `It has expired, or is wrong, and ${formatCount(urls, 'URL was', 'URLs were')} refused. Renew it under "sites" in the settings file.`,
      pages: { filter, examples },
      actions: ['continue'],
    })),
    ...heldBack.map(({ host, pages, of, reason, filter, examples }): Alert => ({
      kind: 'held-back',
      title: `A refresh held back on ${host}`,
      message: `${formatNumber(pages)} of ${formatCount(of, 'page')} ${HELD_BACK[reason]}`,
      pages: { filter, examples },
      actions: reason === 'login' ? ['refresh'] : ['refresh', 'confirm-removals'],
    })),
    ...failedSeeds
      .filter(({ url }) => !failedLogins.some(({ host }) => host === new URL(url).host))
      .map(({ url, reason }): Alert => ({
        kind: 'seed',
        title: `${url} gave no page`,
        message: `The cause: ${reason}. ${remedyFor(reason).replace('run the same command again', 'try again')}`,
        actions: ['continue'],
      })),
    ...(limit ? [limitAlert(limit, queued)] : []),
  ];
}

function limitAlert(setting: string, queued: number): Alert {
  return {
    kind: 'limit',
    title: 'The crawl stopped at its limit of pages',
    message: `${formatCount(queued, 'URL is', 'URLs are')} still queued. Raise "${setting}" in the settings file, or set it to 0 for no limit. A flag overrules the file.`,
    pages: { filter: { status: 'queued' }, examples: [] },
    actions: [],
  };
}

/** For what ended this process's last round early. A full disk is told before any round has met it. */
export async function failureAlerts(error: unknown, data: DataFolder | undefined): Promise<Alert[]> {
  const diskError = data && asDiskError(error ?? ((await isFull(data)) ? new Error('ENOSPC') : ''), data.root);
  if (diskError) {
    const message = `${diskError.message} Searches go on with the pages that are indexed.`;
    return [{ kind: 'disk', title: 'Nothing more can be stored', message, actions: ['continue'] }];
  }
  return error
    ? [{ kind: 'failure', title: 'The last round failed', message: errorMessage(error), actions: ['continue'] }]
    : [];
}

async function isFull({ root, fileSystem }: DataFolder): Promise<boolean> {
  const disk = fileSystem instanceof DiskFileSystem ? await statfs(root).catch(() => undefined) : undefined;
  return disk !== undefined && disk.blocks > 0 && disk.bavail * disk.bsize < LEAST_FREE_BYTES;
}

export function settingsAlerts({ problem, needRestart }: LiveSettings): Alert[] {
  const alerts: Alert[] = [];
  if (problem)
    alerts.push({ kind: 'settings', title: 'The settings file cannot be used', message: problem, actions: [] });
  const message = `These have changed, and take effect when Dowser is started again: ${needRestart.join(', ')}.`;
  if (needRestart.length > 0)
    alerts.push({ kind: 'restart', title: 'Some settings need a restart', message, actions: [] });
  return alerts;
}
