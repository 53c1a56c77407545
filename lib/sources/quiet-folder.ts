import { QUIET_FOLDER_SECONDS, reconsider } from "../review/enforce";
import { pendingIn } from "../store/approvals";
import { saveStirredAt, stirredAt } from "../store/loads";
import type { Reader, Transaction } from "../store/store";

/** What one look at a source's folder came to. */
interface Look {
  /** When it began. */
  at: number;
  /** It made a revision. */
  revised: boolean;
  /** It, and the look before it, read the same files without an error. */
  same: boolean;
}

/** When a look may next find the folder quiet. Null if one already has. */
export async function quietFrom(reader: Reader, source: string): Promise<number | null> {
  const stirred = await stirredAt(reader, source);
  return stirred === null ? null : stirred + QUIET_FOLDER_SECONDS * 1000;
}

/**
 * A folder's revision may hold a half-saved file, so no policy approves it until a later look finds the same files.
 * The clock alone is no proof: the rest of the file may have come while no process was watching.
 */
export async function noteLook(transaction: Transaction, source: string, { at, revised, same }: Look): Promise<void> {
  const quiet = await quietFrom(transaction, source);
  if (revised || (quiet !== null && !same)) return saveStirredAt(transaction, source, new Date());
  if (quiet === null || at < quiet) return;
  await saveStirredAt(transaction, source, null);
  await reconsider(transaction, await pendingIn(transaction, source));
}
