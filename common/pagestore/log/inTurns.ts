import { setImmediate as yieldToEventLoop } from 'node:timers/promises';

/** A long synchronous read, in chunks with a turn of the event loop after each, so that a server goes on answering. */
export async function* inTurns<Item>(items: Iterable<Item>, chunkSize = 200): AsyncGenerator<Item[]> {
  let chunk: Item[] = [];
  for (const item of items) {
    if (chunk.push(item) < chunkSize) continue;
    yield chunk;
    chunk = [];
    await yieldToEventLoop();
  }
  yield chunk;
}
