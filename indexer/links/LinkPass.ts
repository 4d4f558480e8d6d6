import { IntList } from '../../common/index.js';
import { bytesOf, ByteWriter } from '../format/bytes.js';
import { PRIVATE_FLAG } from '../format/ColumnWriter.js';
import type { LinkChunk } from '../format/linkChunk.js';
import type { Segment } from '../reading/Segment.js';
import type { IndexDraft } from '../updating/IndexDraft.js';
import type { Pacer } from '../updating/Pacer.js';
import { DocumentSpace } from './DocumentSpace.js';
import { FEEDER_LINKS, findFarms } from './farms.js';
import { foldGroups } from './foldGroups.js';
import type { LinkFileWriter, LinkFindings } from './LinkFileWriter.js';
import { pageRank } from './pageRank.js';
import type { Spill } from './Spill.js';

const EDGE_BUDGET = 16 << 20;
const TEXT_BUDGET = 16 << 20;

/**
 * Works out all that depends on other pages (PageRank, incoming link text, fold groups), and writes it beside
 * each segment. Memory holds a few numbers a page; the links themselves are streamed.
 */
export class LinkPass {
  private readonly space: DocumentSpace;
  private readonly flags: Uint8Array;
  private readonly incoming: Uint32Array;
  /** The last page that linked to each, so that several spellings of one target make one edge. */
  private readonly lastSources: Int32Array;
  private readonly edges: Spill;
  /** By the segment that the links lead into. */
  private readonly texts: Spill[];

  constructor(
    private readonly draft: IndexDraft,
    private readonly files: LinkFileWriter,
    private readonly pacer: Pacer,
  ) {
    this.space = new DocumentSpace([...draft.segments]);
    this.flags = this.space.join(Uint8Array, (segment) => segment.flags);
    this.incoming = new Uint32Array(this.space.size);
    this.lastSources = new Int32Array(this.space.size).fill(-1);
    this.edges = draft.spill(EDGE_BUDGET);
    this.texts = this.space.segments.map(({ size }) => draft.spill((TEXT_BUDGET * size) / this.space.size));
  }

  /** `toMerge` are segments that become one on the way. */
  async run(toMerge: Segment[]): Promise<void> {
    const { space, pacer } = this;
    try {
      for (const [number, segment] of space.segments.entries()) {
        for (const chunk of segment.linkChunks()) await this.addLinks(chunk, space.bases[number]);
      }
      const ranks = await pageRank(space.isLive, () => this.edgeRuns(), pacer);
      const { isFarmed, standings } = findFarms(ranks, () => this.edgeRuns());
      const folds = await foldGroups(space, pacer);
      const findings = space.segments.map((segment, number): LinkFindings => {
        const range = [space.bases[number], space.bases[number] + segment.size] as const;
        return {
          segment,
          texts: this.texts[number],
          isFarmed: isFarmed.subarray(...range),
          ranks: ranks.subarray(...range),
          standings: standings.subarray(...range),
          incoming: this.incoming.subarray(...range),
          folds: folds.subarray(...range),
        };
      });
      await this.edges.discard();
      if (toMerge.length > 0) await this.files.writeMerged(findings.filter(({ segment }) => toMerge.includes(segment)));
      for (const each of findings) if (!toMerge.includes(each.segment)) await this.files.write(each);
    } finally {
      for (const spill of [this.edges, ...this.texts]) await spill.discard();
    }
  }

  private async addLinks(chunk: LinkChunk, base: number): Promise<void> {
    const { space, flags, lastSources } = this;
    const { aliases } = this.draft;
    const targets = new Int32Array(chunk.targets.length);
    for (let link = 0; link < targets.length; link++) targets[link] = space.find(aliases.resolve(chunk.targets[link]));
    // Two counts for each link: of the pages that have it, and of the feeders among them.
    const votes = new Uint32Array(targets.length * 2);
    const run = new IntList();
    chunk.forEachDocument((doc, { values: links, length }) => {
      const source = base + doc;
      if (!space.isLive[source]) return;
      run.push(source);
      run.push(0);
      const start = run.length;
      for (let at = 0; at < length; at++) {
        const target = targets[links[at]];
        if (target < 0 || target === source || lastSources[target] === source) continue;
        lastSources[target] = source;
        this.incoming[target]++;
        run.push(target);
      }
      for (let at = 0; at < length; at++) {
        const link = links[at];
        const target = targets[link];
        // The words of a private page must not be found through a public one.
        if (target < 0 || target === source || flags[source] & ~flags[target] & PRIVATE_FLAG) continue;
        votes[link * 2]++;
        if (run.length - start <= FEEDER_LINKS) votes[link * 2 + 1]++;
      }
      if (run.length === start) run.length -= 2;
      else run.values[start - 1] = run.length - start;
    });
    await this.edges.add(bytesOf(run.values.slice(0, run.length)));
    await this.addTexts(chunk, targets, votes);
    await this.pacer.pause();
  }

  private async addTexts(chunk: LinkChunk, targets: Int32Array, votes: Uint32Array): Promise<void> {
    const writers = this.texts.map(() => new ByteWriter());
    targets.forEach((target, link) => {
      if (votes[link * 2] === 0) return;
      const number = this.space.segmentOf(target);
      writers[number].varint(target - this.space.bases[number]);
      writers[number].varint(votes[link * 2]);
      writers[number].varint(votes[link * 2 + 1]);
      writers[number].bytes(chunk.bytes, chunk.textStarts[link], chunk.textEnds[link]);
    });
    for (const [number, writer] of writers.entries()) await this.texts[number].add(writer.take());
  }

  private *edgeRuns(): Generator<Uint32Array> {
    for (const bytes of this.edges.chunks()) yield new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  }
}
