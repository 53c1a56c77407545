import { isPerson } from "../../kinds/managers";
import { triggers, type Difference } from "../difference";
import { printPath } from "../field-path";
import type { Writer } from "../ownership";
import type { Impact } from "../plan";
import { listOf } from "../wording";
import type { Change } from "./change";

/** What the write does to the work of others. */
export function writerImpacts(change: Change): Impact[] {
  const changes = change.differences.filter(triggers);
  const writers = new Set(changes.flatMap(({ writer }) => (writer && writer.role !== "ours" ? [writer] : [])));
  const overwritten = [...writers].flatMap((writer) => {
    const theirs = changes.filter((difference) => difference.writer === writer);
    if (isPerson(writer.manager, writer.role)) return [handEdit(writer, pathsOf(theirs))];
    // A controller that only filled in what the manifest left open has no reason to insist.
    const contested = theirs.filter(
      (field) => writer.subresource === "scale" || (field.class === "drifted" && !field.unselected),
    );
    return contested.length > 0 ? [fight(change, writer, pathsOf(contested))] : [];
  });
  return [...overwritten, ...deletions(change, changes)];
}

function handEdit({ manager, subresource, time }: Writer, paths: string[]): Impact {
  const tool = subresource === "scale" ? `${manager} scale` : manager;
  const when = time ? ` at ${time.slice(0, 10)} ${time.slice(11, 16)} UTC` : "";
  return { kind: "reverts-hand-edit", message: `Reverts a hand edit made with ${tool}${when}.`, paths };
}

function fight({ after }: Change, { manager, subresource }: Writer, paths: string[]): Impact {
  const who = subresource === "scale" ? `An autoscaler (${manager})` : manager;
  const rule = `{match: {kind: ${after.kind}, name: ${JSON.stringify(after.metadata.name)}}, paths: ${JSON.stringify(paths)}, compare: ignore}`;
  const message = `${who} set ${listOf(paths)} and will probably write it back. This rule would end that: ${rule}.`;
  return { kind: "written-back", message, paths };
}

/** Kubernetes keeps no record of who deleted a field. */
function deletions({ before }: Change, changes: readonly Difference[]): Impact[] {
  const deleted = changes.filter((field) => field.class === "drifted" && field.observed === undefined && !field.writer);
  const paths = pathsOf(deleted);
  const message = `Puts back ${before ? listOf(paths) : "the object"}, which someone deleted from the cluster.`;
  return paths.length > 0 ? [{ kind: "reverts-deletion", message, paths }] : [];
}

function pathsOf(differences: readonly Difference[]): string[] {
  return differences.map(({ path }) => printPath(path));
}
