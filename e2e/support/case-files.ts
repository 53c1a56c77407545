import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readDocuments } from "../../lib/manifest/parse";

const CASES = join(import.meta.dirname, "../cases");
const files = readdirSync(CASES, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".yaml"));
const isCrd = (file: string) => file.startsWith("crds");

export const CASE_FILES = files.filter((file) => !isCrd(file)).sort();

export function loadCase(file: string, namespace = "") {
  const [document] = readDocuments(readFileSync(join(CASES, file), "utf8").replaceAll("$NS", namespace), file);
  return document.value;
}

export async function installCaseCrds(cluster) {
  for (const file of files.filter(isCrd)) await cluster.installCrd(loadCase(file));
}

const ADMISSION = /^(LimitRange|ResourceQuota|RuntimeClass|(Validating|Mutating)\w+)$/;

/** Whether the outcome that a case expects comes from the API server's validation, admission or warnings. */
export function needsServer({ needsServer = false, setup = [], rules = [], expect: { verdict, problems = [] } }) {
  const isRefused = ["invalid", "recreate"].includes(verdict) && !rules.some(({ compare }) => compare === "immutable");
  return (
    needsServer ||
    isRefused ||
    setup.some(({ kind }) => ADMISSION.test(kind)) ||
    problems.includes("The API server warns")
  );
}
