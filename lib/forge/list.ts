import { changeForge, changePull, forgeState, pullsOf, removePull, type Pull } from "../store/pull-requests";
import type { Store } from "../store/store";
import { ForgeError } from "./hosts/client";
import type { Forge } from "./hosts/forge";

/** How long a merge's revision is followed. */
const KEPT_MS = 7 * 24 * 60 * 60_000;
/** How far the host's clock may be behind. */
const SKEW_MS = 60_000;

/** Stores the open pull requests, and what became of those that are open no longer. */
export async function listPulls(store: Store, forge: Forge, repository: string): Promise<void> {
  const [listedAt, { pokes: answered, listedAt: last }] = [Date.now(), await forgeState(store, repository)];
  const defaultBranch = await forge.defaultBranch();
  const pulls = new Map((await forge.openPulls()).map((pull) => [pull.number, pull]));
  const known = await pullsOf(store, repository);
  // Pages shift while they are read, so one that is missing from them may still be open.
  for (const pull of known.filter(({ state, number }) => state === "open" && !pulls.has(number)))
    pulls.set(pull.number, await askAbout(forge, pull));
  // One may be opened and merged between two listings, as during an outage.
  if (last !== undefined) {
    const since = Math.max(last - SKEW_MS, listedAt - KEPT_MS);
    const merged = new Set(known.filter(({ state }) => state === "merged").map(({ number }) => number));
    for (const pull of await forge.recentPulls(since))
      if (Date.parse(pull.merge?.at ?? "") >= since && !merged.has(pull.number)) pulls.set(pull.number, pull);
  }

  await store.transaction(async (transaction) => {
    for (const { number, endedAt } of known)
      if (endedAt !== undefined && endedAt + KEPT_MS < listedAt) await removePull(transaction, { repository, number });
    for (const [number, pull] of pulls) {
      const endedAt = pull.state === "open" ? undefined : Date.now();
      await changePull(transaction, { repository, number }, { ...pull, endedAt, isOver: undefined });
    }
    await changeForge(transaction, repository, { defaultBranch, listedAt, answered, setback: undefined });
  });
}

async function askAbout(forge: Forge, pull: Pull): Promise<Pull> {
  try {
    return await forge.pull(pull.number);
  } catch (error) {
    if (error instanceof ForgeError && (error.status === 404 || error.status === 410))
      return { ...pull, state: "closed" };
    throw error;
  }
}
