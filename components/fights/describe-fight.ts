import { nameOfWriter } from "@/lib/model/name-of-writer";
import type { Fight } from "@/lib/model/records";
import { listOf } from "@/lib/text/wording";

export function describeFight({ type, writers, fields, endedAt }: Fight): string {
  const names = listOf(writers.map(nameOfWriter));
  if (type === "no-op") return `${names} ${endedAt ? "kept" : "keeps"} sending writes that change nothing.`;
  return `${names} ${endedAt ? "kept" : "keep"} undoing each other on ${listOf(
    fields.map(({ path }) => path),
    3,
  )}.`;
}
