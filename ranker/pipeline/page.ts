import { MAX_RESULTS } from '../retrieval/SearchIndex.js';
import type { Hit } from './Search.js';

interface Paging {
  /** From 1. */
  page: number;
  size: number;
}

/** How many results there are up to the end of the page. */
export const pageEnd = ({ page: number, size }: Paging): number => Math.min(number * size, MAX_RESULTS);

/** The hits of one page of results. Pinned pages come before all others. */
export function page(pinned: Hit[], hits: Hit[], paging: Paging): Hit[] {
  return pinned.concat(hits).slice((paging.page - 1) * paging.size, pageEnd(paging));
}
