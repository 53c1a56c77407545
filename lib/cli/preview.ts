import { describeRef, type ObjectRef } from "../manifest/identity";
import type { RevisionFlag, SourcePreview } from "../model/records";
import type { Verdict } from "../plan/types";
import { countsOfChange } from "../report/causes";
import { tallyOf } from "../report/trial";
import { escapeUnseen } from "../text/visible";
import { printTrial, type Format } from "./diff-output";
import { clientOf } from "./settings";
import { print, say, withProgress } from "./terminal";

export interface PreviewFlags {
  server: string;
  output: Format;
}

/** `driftgate preview`. Gives the exit code. */
export async function runPreview(name: string, ref: string, { server, output }: PreviewFlags): Promise<number> {
  const client = clientOf(server, "a submitter's or an approver's token");
  const preview = await withProgress(
    () => `Planning the merge of ${ref}`,
    client("POST /sources/{name}/previews", { params: { name }, query: { ref }, body: "" }),
  );
  const code = await showPreview(preview, output);
  if (output === "text") say(preview.url);
  return code;
}

/** With no format, it prints the link. Gives the exit code, on which drift has no bearing. */
export async function showPreview(
  { url, ...preview }: SourcePreview & { url: string },
  format: Format | undefined,
): Promise<number> {
  const counts = countsOfChange(preview);
  const own = preview.objects.filter(({ cause }) => cause !== "drift");
  say(`Preview of ${preview.source}: ${tallyOf(counts)}\nIt cannot be approved, and expires at ${preview.expiresAt}.`);
  if (!format) for (const line of troublesOf(preview.flags, own)) say(line);
  await (format ? printTrial(preview, format, url) : print(`${escapeUnseen(url)}\n`));
  const isPartial = own.some(({ plan }) => plan.problems.some(({ code }) => code === "unrendered"));
  return isPartial || counts.invalid + counts.unknown > 0 ? 2 : 0;
}

export function troublesOf(
  flags: RevisionFlag[],
  objects: (ObjectRef & { verdict: Verdict; summary: string })[],
): string[] {
  return [
    ...flags.map(({ message }) => `Warning: ${message}`),
    ...objects
      .filter(({ verdict }) => verdict === "invalid" || verdict === "unknown")
      .map((object) => `${describeRef(object)} is ${object.verdict}: ${object.summary}`),
  ];
}
