import type { KubeObject } from "../manifest/identity";
import type { Context } from "./context";
import type { Wanted } from "./registry";

/** Tells the fight recorder of an update. Without `writer`, it goes by `managedFields`. */
export function reportUpdate(
  { fights }: Pick<Context, "fights">,
  { source, cluster, ref }: Wanted,
  before: KubeObject,
  after: KubeObject,
  writer: string | null = null,
): void {
  fights?.saw({ source: source.name, cluster, ref, writer, at: Date.now(), before, after, via: "watch" });
}
