import { isDeepStrictEqual } from 'node:util';
import { BusyError } from '../../../common/index.js';
import type { NoteStore } from './NoteStore.js';

const NOTE = 'orders';
const MAX_WAITING = 10_000;

export type Order = { kind: 'site' | 'revisit'; url: string } | { kind: 'refresh' | 'continue' | 'confirm' };

export interface OrderBook {
  isPaused: boolean;
  waiting: Order[];
}

const EMPTY: OrderBook = { isPaused: false, waiting: [] };

/** What the operator asks of the crawlers. A pause holds for all of them, and an order goes to the first that looks. */
export class CrawlOrders {
  constructor(private readonly notes: NoteStore) {}

  async read(): Promise<OrderBook> {
    return (await this.notes.read<OrderBook>(NOTE)) ?? EMPTY;
  }

  async setPaused(isPaused: boolean): Promise<void> {
    await this.notes.update<OrderBook>(NOTE, (book = EMPTY) => ({ ...book, isPaused }));
  }

  async post(order: Order): Promise<void> {
    await this.notes.update<OrderBook>(NOTE, (book = EMPTY) => {
      if (book.waiting.length >= MAX_WAITING)
        throw new BusyError('Too many orders are waiting for a crawler. Try again later.');
      return { ...book, waiting: [...book.waiting.filter((other) => !isDeepStrictEqual(other, order)), order] };
    });
  }

  async take(isWanted: (order: Order) => boolean): Promise<Order[]> {
    if (!(await this.read()).waiting.some(isWanted)) return [];
    const leave = (book = EMPTY): OrderBook => ({ ...book, waiting: book.waiting.filter((order) => !isWanted(order)) });
    return ((await this.notes.update(NOTE, leave)) ?? EMPTY).waiting.filter(isWanted);
  }
}
