import type { Freshness, PickReason } from '../../state/Freshness.js';
import { fitChangeRates, type History } from './changeRates.js';

/** With sitemaps and new pages, a round then takes about a fifth of a full one's requests. */
const GUESSED_SHARE = 0.18;
const LEAST_GUESSES = 10;
/** Of the guesses, for the pages that have waited longest. No page starves, and a wrong estimate is put right. */
const EXPLORED_SHARE = 1 / 6;
/** Of the pages that a lastmod vouches for, to notice one that never moves. */
const SPOT_CHECKED_SHARE = 0.005;
const PROBES = 20;
/** Under the third at which a review holds removals back, to allow for the error of a sample. */
const ALARMING_LOSS = 0.2;

/** A URL that a quick round may visit, or has. */
export interface Candidate extends History, Pick<Freshness, 'announcementWas' | 'pickedAs'> {
  key: string;
  /** Since its last visit, if the time of that is known. */
  waitedMs?: number;
  /** `announced`: its date has moved, or it has left its sitemap. `unchanged`: its lastmod vouches for it. */
  listedAs?: 'announced' | 'unchanged';
  /** This round has found it gone, or replaced by something else. */
  isLost?: boolean;
}

export interface Picks {
  revisits: [key: string, reason: PickReason][];
  /** `restless`: the sitemap announces changes that are none. `silent`: it keeps changes quiet. */
  lie?: 'restless' | 'silent';
}

/** Says what a quick round visits next on one host, from what it has found there so far. Nothing, in the end. */
export function pickRevisits(candidates: Candidate[]): Picks {
  const open = openByUrgency(candidates);
  const pickedAs = (reason: PickReason): Candidate[] => candidates.filter((each) => each.pickedAs === reason);
  const as = (reason: PickReason, picked: Candidate[]): Picks['revisits'] => picked.map(({ key }) => [key, reason]);
  // The review weighs losses against the whole site, so it must not be fed a fifth of them at a time.
  if (hasAlarmingLoss(candidates)) return { revisits: as('guess', open) };

  const announced = open.filter(({ listedAs }) => listedAs === 'announced');
  const probes = pickedAs('probe');
  if (probes.length === 0 && announced.length > Math.max(PROBES, candidates.length * GUESSED_SHARE))
    return { revisits: as('probe', announced.slice(-PROBES)) };
  const isRestless = countOf(probes, 'wrong') > countOf(probes, 'right');
  const isSilent = countOf(candidates, 'silent') >= Math.max(2, countOf(candidates, 'right') / 10);
  const lie = isRestless ? 'restless' : isSilent ? 'silent' : undefined;

  const isVouchedFor = ({ listedAs, announcementWas }: Candidate): boolean =>
    !lie && listedAs !== undefined && announcementWas !== 'silent';
  const believed = new Set(isRestless ? [] : announced);
  const guess = (isOfGroup: (candidate: Candidate) => boolean, share: number, least: number): Candidate[] => {
    const group = candidates.filter(isOfGroup);
    const spent = group.filter((each) => each.pickedAs && each.pickedAs !== 'announced').length;
    const left = Math.max(least, Math.ceil(group.length * share)) - spent;
    return exploitAndExplore(
      open.filter((each) => isOfGroup(each) && !believed.has(each)),
      Math.max(0, left),
    );
  };
  const guesses = [
    ...guess((each) => !isVouchedFor(each), GUESSED_SHARE, LEAST_GUESSES),
    ...guess(isVouchedFor, SPOT_CHECKED_SHARE, 0),
  ];
  return { revisits: [...as('announced', [...believed]), ...as('guess', guesses)], lie };
}

/**
 * A change is worth most when it is found at once. If its worth falls with the square root of its age, a visit is worth
 * the page's rate of change times the square root of its wait.
 */
function openByUrgency(candidates: Candidate[]): Candidate[] {
  const rateOf = fitChangeRates(candidates);
  const longestMs = candidates.reduce((longest, { waitedMs = 0 }) => Math.max(longest, waitedMs), 1);
  return candidates
    .filter(({ pickedAs }) => !pickedAs)
    .map((candidate) => ({ candidate, urgency: rateOf(candidate) * Math.sqrt(candidate.waitedMs ?? longestMs) }))
    .sort((a, b) => b.urgency - a.urgency)
    .map(({ candidate }) => candidate);
}

function exploitAndExplore(byUrgency: Candidate[], count: number): Candidate[] {
  const urgent = count - Math.floor(count * EXPLORED_SHARE);
  const waitOf = ({ waitedMs = Number.MAX_VALUE }: Candidate): number => waitedMs;
  const byWait = byUrgency.slice(urgent).sort((a, b) => waitOf(b) - waitOf(a));
  return [...byUrgency.slice(0, urgent), ...byWait.slice(0, count - urgent)];
}

const countOf = (candidates: Candidate[], outcome: Candidate['announcementWas']): number =>
  candidates.filter(({ announcementWas }) => announcementWas === outcome).length;

/** Announced pages are no sample of the rest. */
function hasAlarmingLoss(candidates: Candidate[]): boolean {
  const sample = candidates.filter(({ pickedAs }) => pickedAs && pickedAs !== 'announced');
  const lostShare = sample.filter(({ isLost }) => isLost).length / Math.max(1, sample.length);
  const unseen = candidates.filter(({ pickedAs }) => !pickedAs).length;
  const lost = candidates.filter(({ isLost }) => isLost).length;
  return lostShare > 0 && lost + lostShare * unseen > candidates.length * ALARMING_LOSS;
}
