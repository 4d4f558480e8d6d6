import type { Kinship } from './Kinship.js';
import { type Edition, Trait } from './PageTraits.js';
import type { KeyRun } from './SparseKeys.js';

/** What the signal `currency` says of a page. */
export const Currency = { unversioned: 0, current: 1, superseded: 2 };

/** A folder is a version when this share of its pages is in another version too. */
const LEAST_SHARED = 0.3;
const LEAST_LIKENESS = { withTitle: 0.25, alone: 0.5 };
/** The newest number is what `latest` stands for, if this share of their pages is the same. */
const LEAST_UNCHANGED = 0.9;
/** A page is compared with this many of the versions next to its own. */
const NEIGHBOURS = 2;

/** The pages of `runs` share their address, but for a version. */
export class VersionFinder {
  /** The pages of a manual that have no version in their address, as an edition of their own. */
  private readonly plainEditions = new Map<string, Edition>();
  /** How many pages of each edition are found in another. */
  private readonly shared = new Map<Edition, number>();
  /** How many pages of each edition have the very text of the most current one. */
  private readonly unchanged = new Map<Edition, number>();

  constructor(
    private readonly kinship: Kinship,
    private readonly runs: Iterable<KeyRun>,
  ) {}

  /** Joins the versions of each page, and gives every page's currency. */
  run(): Uint8Array {
    const { kinship } = this;
    const { editionNumbers, editions } = kinship.traits;
    for (const members of this.siblings()) this.countShared(members);
    const currencies = this.judgeEditions();
    const values = new Uint8Array(editionNumbers.length).map(
      (_, page) => currencies.get(editions[editionNumbers[page] - 1]) ?? Currency.unversioned,
    );
    for (const members of this.siblings()) {
      const versions = members.filter(({ edition }) => currencies.has(edition));
      for (const { page, edition } of versions) {
        kinship.join(page, versions[0].page);
        values[page] ||= currencies.get(edition) as number;
      }
    }
    return values;
  }

  /** The pages that may be versions of one page, the most current first. */
  private *siblings(): Generator<Member[]> {
    const { traits } = this.kinship;
    for (const [key, run] of this.runs) {
      for (const isPrivate of [0, 1]) {
        const members = [...run]
          .filter((page) => traits.pages.isPrivate[page] === isPrivate)
          .map((page) => ({ page, edition: traits.editions[traits.editionNumbers[page] - 1] }));
        if (members.length === 0) continue;
        const plain = traits.find(key);
        if (plain >= 0 && traits.pages.isPrivate[plain] === isPrivate)
          members.push({ page: plain, edition: this.plainEditionOf(members[0].edition.manual) });
        yield members.sort((a, b) => a.edition.rank - b.edition.rank);
      }
    }
  }

  private plainEditionOf(manual: string): Edition {
    const edition = this.plainEditions.get(manual) ?? { manual, rank: 0, isRelease: false, isFirm: false, pages: 0 };
    this.plainEditions.set(manual, edition);
    return edition;
  }

  private countShared(members: Member[]): void {
    for (const { page, edition } of members.slice(1)) {
      if (this.kinship.likeness(page, members[0].page) === 1) count(this.unchanged, edition);
    }
    // Posts about releases are alike too, but have no pages under them.
    if (members.some(({ page }) => this.kinship.traits.has(page, Trait.versionFront))) return;
    members.forEach((member, at) => {
      const near = members.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1);
      if (near.some((other) => other.edition !== member.edition && this.areOnePage(member, other)))
        count(this.shared, member.edition);
    });
  }

  private areOnePage(first: Member, second: Member): boolean {
    const { plainTitles } = this.kinship.traits;
    const sharesTitle = plainTitles[first.page] === plainTitles[second.page];
    const likeness = this.kinship.likeness(first.page, second.page);
    if (first.edition.isFirm && second.edition.isFirm) return sharesTitle || likeness >= LEAST_LIKENESS.alone;
    return sharesTitle && likeness >= LEAST_LIKENESS.withTitle;
  }

  /** Has an entry for each edition that has turned out to be one. */
  private judgeEditions(): Map<Edition, number> {
    const byManual = new Map<string, Edition[]>();
    for (const edition of this.kinship.traits.editions)
      if (!byManual.get(edition.manual)?.push(edition)) byManual.set(edition.manual, [edition]);
    const currencies = new Map<Edition, number>();
    for (const [manual, editions] of byManual) {
      const sharedBy = (edition: Edition): number => this.shared.get(edition) ?? 0;
      const most = editions.reduce((best, edition) => Math.max(best, sharedBy(edition)), 0);
      const proven = editions.filter((each) => sharedBy(each) >= Math.max(1, (each.pages - 1) * LEAST_SHARED));
      if (proven.length === 0) continue;
      const versions = editions.filter((each) => proven.includes(each) || (each.isFirm && sharedBy(each) > 0));
      const plain = this.plainEditions.get(manual);
      if (plain && sharedBy(plain) >= Math.max(1, most * LEAST_SHARED)) versions.push(plain);
      if (versions.length < 2) continue;
      versions.sort((a, b) => a.rank - b.rank);
      for (const edition of versions) currencies.set(edition, Currency.superseded);
      currencies.set(versions[0], Currency.current);
      const newest = versions.find(({ isRelease }) => isRelease);
      if (newest && (this.unchanged.get(newest) ?? 0) >= newest.pages * LEAST_UNCHANGED)
        currencies.set(newest, Currency.current);
    }
    return currencies;
  }
}

function count(counts: Map<Edition, number>, edition: Edition): void {
  counts.set(edition, (counts.get(edition) ?? 0) + 1);
}

interface Member {
  page: number;
  edition: Edition;
}
