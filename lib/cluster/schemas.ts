import { entriesAt, listAt, textAt, type JsonObject } from "../manifest/json";
import type { Failure } from "./reply";
import { keyOfKind, rootOf } from "./resource";
import type { Transport } from "./transport";

/** `kinds` holds the `keyOfKind` of each kind that the document describes. */
export type Schema =
  { kind: "published"; document: JsonObject; kinds: Set<string> } | { kind: "unpublished" } | Failure;

/** The OpenAPI v3 document of each group version, fetched when first wanted and kept until its hash changes. */
export class Schemas {
  /** Each group version's URL, which ends in the hash of its document. */
  private index: Promise<Map<string, string | undefined> | Failure> | undefined;
  private readonly wanted = new Map<string, Promise<{ url: string | undefined; schema: Schema }>>();

  private readonly editions = new Map<string, number>();

  constructor(private readonly transport: Transport) {}

  /** How often the group version's document has changed since it was first wanted. */
  editionOf(apiVersion: string): number {
    return this.editions.get(apiVersion) ?? 0;
  }

  async of(apiVersion: string): Promise<Schema> {
    const fetching = this.wanted.get(apiVersion) ?? this.fetch(apiVersion);
    this.wanted.set(apiVersion, fetching);
    return (await fetching).schema;
  }

  /** Brings the documents that were wanted up to date. While the index cannot be read, they stay as they are. */
  async reload(): Promise<{ changed: boolean; failing: boolean }> {
    const outcome = { changed: false, failing: false };
    if (this.wanted.size === 0) return outcome;
    const index = await this.fetchIndex();
    if (!(index instanceof Map)) return { changed: false, failing: true };
    this.index = Promise.resolve(index);

    const renewals = [...this.wanted].map(async ([apiVersion, fetching]) => {
      const before = await fetching;
      const url = index.get(rootOf(apiVersion));
      if (before.schema.kind !== "failure" && before.url === url) return;
      // A server that has just started serves a CRD before it publishes it. For one that is gone, nobody asks.
      if (before.schema.kind === "published" && url === undefined) return;
      if (before.url !== undefined && before.url !== url) this.editions.set(apiVersion, this.editionOf(apiVersion) + 1);
      const renewed = this.fetch(apiVersion);
      this.wanted.set(apiVersion, renewed);
      const failed = (await renewed).schema.kind === "failure";
      outcome.failing ||= failed;
      outcome.changed ||= !failed || before.schema.kind !== "failure";
    });
    await Promise.all(renewals);
    return outcome;
  }

  private async fetchIndex(): Promise<Map<string, string | undefined> | Failure> {
    const reply = await this.transport.send({ path: "/openapi/v3" });
    if (reply.kind === "failure") return reply;
    return new Map(entriesAt(reply.body, "paths").map(([root, entry]) => [root, textAt(entry, "serverRelativeURL")]));
  }

  private async fetch(apiVersion: string): Promise<{ url: string | undefined; schema: Schema }> {
    const index = await (this.index ??= this.fetchIndex());
    if (!(index instanceof Map)) return { url: undefined, schema: index };
    const url = index.get(rootOf(apiVersion));
    if (url === undefined) return { url, schema: { kind: "unpublished" } };

    // Asked for by a hash that has just gone out of date, the server would redirect.
    const reply = await this.transport.send({ path: `/openapi/v3/${rootOf(apiVersion)}` });
    if (reply.kind === "failure") return { url, schema: reply.code === 404 ? { kind: "unpublished" } : reply };
    return { url, schema: { kind: "published", document: reply.body, kinds: kindsIn(reply.body) } };
  }
}

function kindsIn(document: JsonObject): Set<string> {
  const kinds = entriesAt(document, "components", "schemas").flatMap(([, schema]) =>
    listAt(schema, "x-kubernetes-group-version-kind"),
  );
  return new Set(
    kinds.map((each) => {
      const apiVersion = [textAt(each, "group"), textAt(each, "version")].filter(Boolean).join("/");
      return keyOfKind({ apiVersion, kind: textAt(each, "kind") ?? "" });
    }),
  );
}
