import type { CrawlSettings } from '../../common/index.js';
import { Admission } from '../frontier/Admission.js';
import { FamilyGate } from '../frontier/families/FamilyGate.js';
import { FamilyLearner } from '../frontier/families/FamilyLearner.js';
import { FamilyTable } from '../frontier/families/FamilyTable.js';
import type { Sites } from '../frontier/plan/Sites.js';
import { PageLimits } from '../frontier/schedule/PageLimits.js';
import { rulesOf } from '../frontier/scope/ScopeRules.js';
import { TrapDetector } from '../frontier/scope/TrapDetector.js';
import { ContentComparer } from '../pipeline/judge/ContentComparer.js';
import { PageReader } from '../pipeline/PageReader.js';
import type { Parsers } from '../pipeline/parse/ParserPool.js';
import { Deduplicator } from '../pipeline/record/Deduplicator.js';
import { LinkFollower } from '../pipeline/record/LinkFollower.js';
import { Recorder } from '../pipeline/record/Recorder.js';
import { Remover } from '../pipeline/record/Remover.js';
import { Renderer } from '../pipeline/render/Renderer.js';
import { RedirectFollower } from '../pipeline/request/RedirectFollower.js';
import { SeedRedirects } from '../pipeline/request/SeedRedirects.js';
import { LoginCheck } from '../pipeline/review/LoginCheck.js';
import { RemovalReview } from '../pipeline/review/RemovalReview.js';
import { VisitPipeline } from '../pipeline/VisitPipeline.js';
import type { CrawlMeter } from '../report/CrawlMeter.js';
import { RobotsTagToll } from '../report/RobotsTagToll.js';
import type { CrawlStore } from '../state/CrawlStore.js';
import type { CrawlOptions } from './CrawlOptions.js';
import { Housekeeper } from './Housekeeper.js';
import { Network } from './Network.js';
import { QuickRound } from './QuickRound.js';

/** What a run is given. */
export interface RunInputs {
  options: CrawlOptions;
  store: CrawlStore;
  parsers: Parsers;
  sites: Sites;
  meter: CrawlMeter;
}

/** All the parts of one run. */
export interface CrawlParts extends RunInputs {
  settings: CrawlSettings;
  families: FamilyGate;
  admission: Admission;
  limits: PageLimits;
  network: Network;
  deduplicator: Deduplicator;
  pipeline: VisitPipeline;
  remover: Remover;
  housekeeper: Housekeeper;
  quickRound: QuickRound;
  review: RemovalReview;
  loginCheck: LoginCheck;
  robotsTagToll: RobotsTagToll;
}

/** Makes the parts of a run, each from those before it. */
export function assemble(inputs: RunInputs): CrawlParts {
  const { options, store, parsers, sites, meter } = inputs;
  const { settings } = options;
  const { confirmRemovals: isConfirmed, maxRedirects } = settings;
  const notify = (notice: string): void => options.listener?.onNotice?.(notice);

  const familyTable = new FamilyTable(store);
  const families = new FamilyGate(store, familyTable);
  const admission = new Admission(store, sites, settings.maxUrlLength, families);
  const limits = new PageLimits(store, sites, settings.maxPages);
  const network = new Network(options, store, sites, admission, meter);
  const hasLogin = (url: string): boolean => network.sources.hasLogin(url);

  const seedRedirects = new SeedRedirects(store, network.guard, notify);
  const fetcher = new RedirectFollower({
    store,
    getter: network.getter,
    admission,
    limits,
    seedRedirects,
    maxRedirects,
  });
  const context = { stateOf: (key: string) => store.urls.get(key), hasLogin };
  const reader = new PageReader({
    ...context,
    fetcher,
    parsers,
    renderer: new Renderer(network.browser, parsers, network.pageRequestParts),
    sessions: network.sessions,
    rules: () => rulesOf(store),
  });
  const comparer = new ContentComparer(store);
  const deduplicator = new Deduplicator(store);
  const recorder = new Recorder(store, deduplicator, admission);
  const traps = new TrapDetector(store.database, settings.trapLimit);
  const links = new LinkFollower(store, admission, traps, new FamilyLearner(familyTable), notify);
  const pipeline = new VisitPipeline(
    store,
    { families, reader, comparer, recorder, links, seedRedirects },
    { ...context, isConfirmed },
  );

  const remover = new Remover(store, deduplicator);
  const housekeeper = new Housekeeper(store, deduplicator, admission, remover);
  const review = new RemovalReview(store, comparer, recorder, isConfirmed);
  const loginCheck = new LoginCheck(store, admission, hasLogin, network.sessions);
  const robotsTagToll = new RobotsTagToll(store);
  store.urls.onSettled = (state) => {
    meter.settled(state);
    loginCheck.settled(state);
    robotsTagToll.settled(state);
  };
  return {
    ...inputs,
    settings,
    families,
    admission,
    limits,
    network,
    deduplicator,
    pipeline,
    remover,
    housekeeper,
    quickRound: new QuickRound(store, admission, notify),
    review,
    loginCheck,
    robotsTagToll,
  };
}
