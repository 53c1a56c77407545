import { nameOfWriter } from "@/lib/model/name-of-writer";
import type { Fight } from "@/lib/model/records";
import { listOf } from "@/lib/text/wording";

export function describeFight({ type, writers, fields, endedAt }: Fight): string {
  const names = listOf(writers.map(nameOfWriter));
  if (type === "no-op") return `${names} ${endedAt ? "kept" : "keeps"} sending writes that change nothing.`;
  const paths = listOf(
    fields.map(({ path }) => path),
    3,
  );
  const keep = endedAt ? "kept" : type === "restless" && writers.length === 1 ? "keeps" : "keep";
  return `${names} ${keep} ${type === "restless" ? "changing" : "undoing each other on"} ${paths}.`;
}
