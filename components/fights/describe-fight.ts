import type { Fight } from "@/lib/api/contract";
import { nameOfWriter } from "@/lib/api/name-of-writer";
import { listOf } from "@/lib/plan/wording";

export function describeFight({ type, writers, fields, endedAt }: Fight): string {
  const names = listOf(writers.map(nameOfWriter));
  if (type === "no-op") return `${names} ${endedAt ? "kept" : "keeps"} sending writes that change nothing.`;
  return `${names} ${endedAt ? "kept" : "keep"} undoing each other on ${listOf(
    fields.map(({ path }) => path),
    3,
  )}.`;
}
