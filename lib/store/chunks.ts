import { setImmediate } from "node:timers/promises";

const ROWS_A_STATEMENT = 500;

/** Splits rows so that no statement passes the database's limit on parameters. */
export function* chunksOf<Item>(items: readonly Item[], size: number = ROWS_A_STATEMENT): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/**
 * `chunksOf`, with one turn of the event loop between them. Not `giveWay`, which waits for pages and shares its slices
 * with the planner: every decision and admission would wait as long for the transaction.
 */
export async function* pausedChunksOf<Item>(items: readonly Item[], size?: number): AsyncGenerator<Item[]> {
  let isFirst = true;
  for (const chunk of chunksOf(items, size)) {
    if (!isFirst) await setImmediate();
    isFirst = false;
    yield chunk;
  }
}
