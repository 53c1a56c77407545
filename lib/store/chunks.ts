import { letOthersRun } from "../pace/give-way";

const ROWS_A_STATEMENT = 500;

/** Splits rows so that no statement passes the database's limit on parameters. */
export function* chunksOf<Item>(items: readonly Item[], size: number = ROWS_A_STATEMENT): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** `chunksOf`, with a pause between them in which pages are served. SQLite's statements run on their thread. */
export async function* pausedChunksOf<Item>(items: readonly Item[], size?: number): AsyncGenerator<Item[]> {
  let isFirst = true;
  for (const chunk of chunksOf(items, size)) {
    if (!isFirst) await letOthersRun();
    isFirst = false;
    yield chunk;
  }
}
