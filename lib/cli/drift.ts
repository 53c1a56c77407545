import { connectCluster } from "../cluster/connect";
import { findDrift } from "../engine/preview/drift";
import { describeRef } from "../manifest/identity";
import { printJson } from "../manifest/json-text";
import { EVIDENCE_NAMES } from "../model/discovered";
import {
  describeUnseen,
  driftMarkdown,
  sectionsOf,
  totalsOf,
  whatHappened,
  type DriftObject,
  type DriftReport,
} from "../report/drift";
import { escapeUnseen } from "../text/visible";
import { targetOf, type ClusterFlags } from "./cluster-flags";
import { planLines, styled, type Format, type Line } from "./diff-output";
import { readRules } from "./rules-file";
import { hasColour, print, say, withProgress } from "./terminal";

export interface DriftFlags extends ClusterFlags {
  namespace?: string[];
  exclude?: string[];
  rules?: string;
  output: Format;
}

/** `driftgate drift`. Gives the exit code. */
export async function runDrift(flags: DriftFlags): Promise<number> {
  const rules = flags.rules === undefined ? [] : await readRules(flags.rules);
  const cluster = connectCluster(targetOf(flags));
  try {
    say(`Looking for drift in the cluster ${cluster.name}`);
    const request = { namespaces: flags.namespace, exclude: flags.exclude, rules };
    const report = await withProgress(() => "Reading and comparing", findDrift(cluster, request));
    const problem = cluster.problem();
    if (problem !== null) throw new Error(problem);
    await print(textOf(report, flags.output));
    const hasFailed = report.unseen.kinds.some(({ cause }) => cause === "failed");
    if (hasFailed || report.counts.invalid + report.counts.unknown > 0) return 2;
    return report.groups.length > 0 ? 1 : 0;
  } finally {
    cluster.close();
  }
}

function textOf(report: DriftReport, format: Format): string {
  if (format !== "text") return escapeUnseen(format === "json" ? `${printJson(report, 2)}\n` : driftMarkdown(report));
  const sections = sectionsOf(report).flatMap(({ source, objects }): Line[] => [
    ["heading", `${source.title} (by ${EVIDENCE_NAMES[source.evidence]})`],
    ...source.warnings.map((warning): Line => ["warning", `  Warning: ${warning}`]),
    ...objects.flatMap(objectLines),
    ["plain", ""],
  ]);
  const unseen = describeUnseen(report.unseen).map((sentence): Line => ["warning", `  ${sentence}`]);
  const notSeen: Line[] = unseen.length > 0 ? [["heading", "Not seen"], ...unseen, ["plain", ""]] : [];
  return styled([...sections, ...notSeen, ["heading", totalsOf(report)]], hasColour());
}

function objectLines({ plan, ...object }: DriftObject): Line[] {
  // That a hand edit or a deletion would be undone goes without saying, and a deleted object is not printed whole.
  const impacts = plan.impacts.filter(({ kind }) => kind !== "reverts-hand-edit" && kind !== "reverts-deletion");
  const details = planLines(
    { ...plan, impacts, ...(plan.verdict === "create" && { verdict: "update", fields: [] }) },
    "If put back",
  );
  return [
    ["heading", `  ${describeRef(object)}: ${whatHappened(plan)}`],
    ...details.map(([style, text]): Line => [style, `  ${text}`]),
  ];
}
