import { ByteWriter } from '../../support/bytes.js';
import type { LinkChunk } from '../../embedded/format/linkChunk.js';
import type { Segment } from '../../embedded/reading/Segment.js';
import type { IndexDraft } from '../../embedded/updating/IndexDraft.js';
import type { Pacer } from '../../support/Pacer.js';
import { DocumentSpace } from '../../embedded/updating/SegmentPages.js';
import { foldGroups } from '../duplicateGroups.js';
import type { LinkFileWriter, LinkFindings } from '../../embedded/updating/LinkFileWriter.js';
import { EDGE_BUDGET, LinkGraph, TEXT_BUDGET } from './LinkGraph.js';
import type { Spill } from '../../support/Spill.js';

/** Works out all that depends on other pages (PageRank, incoming link text, fold groups), and writes it beside each segment. */
export class LinkPass {
  private readonly space: DocumentSpace;
  private readonly graph: LinkGraph;
  private readonly edges: Spill;
  /** By the segment that the links lead into. */
  private readonly texts: Spill[];

  constructor(
    private readonly draft: IndexDraft,
    private readonly files: LinkFileWriter,
    private readonly pacer: Pacer,
  ) {
    this.space = new DocumentSpace([...draft.segments]);
    this.edges = draft.spill(EDGE_BUDGET);
    const flags = this.space.join(Uint8Array, (segment) => segment.flags);
    this.graph = new LinkGraph(this.space.isLive, flags, this.edges);
    this.texts = this.space.segments.map(({ size }) => draft.spill((TEXT_BUDGET * size) / this.space.size));
  }

  /** `toMerge` are segments that become one on the way. */
  async run(toMerge: Segment[]): Promise<void> {
    const { space, pacer } = this;
    try {
      for (const [number, segment] of space.segments.entries()) {
        for (const chunk of segment.linkChunks()) await this.addLinks(chunk, space.bases[number]);
      }
      const { ranks, isFarmed, standings } = await this.graph.rank(pacer);
      const titles = space.join(Uint32Array, (segment) => segment.readTitleHashes());
      const folds = await foldGroups(space, titles, pacer);
      const findings = space.segments.map((segment, number): LinkFindings => {
        const range = [space.bases[number], space.bases[number] + segment.size] as const;
        return {
          segment,
          texts: this.texts[number],
          isFarmed: isFarmed.subarray(...range),
          ranks: ranks.subarray(...range),
          standings: standings.subarray(...range),
          incoming: this.graph.incoming.subarray(...range),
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
    const { space } = this;
    const { aliases } = this.draft;
    const targets = new Int32Array(chunk.targets.length);
    for (let link = 0; link < targets.length; link++) targets[link] = space.find(aliases.resolve(chunk.targets[link]));
    await this.addTexts(chunk, targets, await this.graph.add(chunk, base, targets));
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
}
