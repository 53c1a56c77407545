import type { KubeObject } from "../manifest/identity";
import { isObject, listAt, textAt } from "../manifest/json";
import type { Failure } from "./reply";
import { selectionPathOf, type Resource, type Scope } from "./resource";
import type { Transport } from "./transport";

/** `version` is the resourceVersion at which the whole list was taken. */
export type Listed = { kind: "listed"; version: string } | Failure;

const PAGE_SIZE = "500";

/** A consistent list, handed over a page at a time so that it is never in memory whole. */
export async function listPages(
  transport: Transport,
  { resource, scope, signal }: { resource: Resource; scope: Scope; signal?: AbortSignal | undefined },
  onPage: (objects: KubeObject[], version: string) => void,
): Promise<Listed> {
  const { apiVersion, kind } = resource;
  let next: string | undefined;
  for (;;) {
    const path = selectionPathOf(resource, scope, { limit: PAGE_SIZE, ...(next && { continue: next }) });
    const reply = await transport.send({ path, signal });
    if (reply.kind === "failure") return reply;

    const version = textAt(reply.body, "metadata", "resourceVersion") ?? "";
    // Items of built-in kinds come without their type.
    const items = listAt(reply.body, "items").filter(isObject);
    onPage(
      items.map((item) => ({ apiVersion, kind, ...item }) as KubeObject),
      version,
    );
    next = textAt(reply.body, "metadata", "continue");
    if (!next) return { kind: "listed", version };
  }
}
