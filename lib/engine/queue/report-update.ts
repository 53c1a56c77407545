import { versionOf } from "../../cluster/read";
import type { Move } from "../../fights/sighting";
import { OWN_MANAGER } from "../../kinds/managers";
import type { KubeObject } from "../../manifest/identity";
import { provenanceOf } from "../../manifest/provenance";
import type { Context } from "../context";
import type { GuardedAnswer } from "../write/guarded";
import type { Update, Wanted } from "./entry";

type Reporting = Pick<Context, "fights">;

/** By the version of an object that is being patched, the reports of the watch that wait for the answer. */
const heldBack = new WeakMap<KubeObject, { wanted: Wanted; after: KubeObject }[]>();

/** Tells the fight recorder of an update that a watch has seen. It goes by `managedFields`. */
export function reportUpdate(context: Reporting, wanted: Wanted, before: KubeObject, after: KubeObject): void {
  if (!heldBack.get(before)?.push({ wanted, after })) report(context, wanted, before, after, null);
}

/** Tells the fight recorder of the fields in an update that change too often to be planned each time. */
export function reportRestless(context: Reporting, wanted: Wanted, { before, after }: Update, restless: Move[]): void {
  report(context, wanted, before, after, null, restless);
}

/** Sends a guarded patch of `before`, and reports it in place of the watch, which cannot tell who removed a field. */
export async function reportingPatch(
  context: Reporting,
  wanted: Wanted,
  before: KubeObject,
  send: () => Promise<GuardedAnswer>,
): Promise<GuardedAnswer> {
  const seen: { wanted: Wanted; after: KubeObject }[] = [];
  heldBack.set(before, seen);
  const answer = await send().finally(() => heldBack.delete(before));
  const written = answer.kind === "accepted" ? answer.object : null;
  if (written) report(context, wanted, before, written, OWN_MANAGER);
  for (const other of seen) {
    const isReported =
      other.wanted.id === wanted.id && written !== null && versionOf(other.after) === versionOf(written);
    if (!isReported) report(context, other.wanted, before, other.after, null);
  }
  return answer;
}

function report(
  { fights }: Reporting,
  { source, cluster, ref, manifest }: Wanted,
  before: KubeObject,
  after: KubeObject,
  writer: string | null,
  restless?: Move[],
): void {
  const holdsSecrets = provenanceOf(manifest).secret !== undefined;
  fights?.saw({
    restless,
    holdsSecrets,
    source: source.name,
    cluster,
    ref,
    writer,
    at: Date.now(),
    before,
    after,
    via: "watch",
  });
}
