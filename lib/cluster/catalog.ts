import { backOff, pause } from "../async/pause";
import { Recent, sharedRun } from "../async/sharing";
import { groupOf } from "../manifest/identity";
import { entriesAt, listAt, textAt, type JsonObject } from "../manifest/json";
import { alternativesTo, discover, type Discovery } from "./discovery";
import { failure, type Failure } from "./reply";
import { keyOfKind, rootOf, type Kind, type Resource, type Resolution } from "./resource";
import type { Transport } from "./transport";

export type Located = { kind: "served"; resource: Resource } | Exclude<Resolution, { kind: "served" }>;

/** How long a kind stays unserved without asking again, unless a CRD changes. */
const UNSERVED_MS = 5_000;
/** Reloads, about three seconds in all, while a served kind has no schema yet. */
const SCHEMA_TRIES = 5;

/** `kinds` holds the `keyOfKind` of each kind that the document describes. */
type Schema = { kind: "published"; document: JsonObject; kinds: Set<string> } | { kind: "unpublished" } | Failure;

/** What the cluster serves: discovery and schemas, cached. */
export class Catalog {
  private discovery: Discovery | undefined;
  /** Why the last reload of discovery failed. */
  private failure: string | null = null;
  private schemasFailing = false;
  private fingerprint: string | undefined;
  /** A reload that lookups wait for: the first, or one after a CRD changed. */
  private due: Promise<void> | undefined;
  private readonly schemas: Schemas;
  private readonly doubleChecks = new Recent<void>(() => UNSERVED_MS);
  private readonly schemaWaits = new Map<string, Promise<void>>();

  /** Each object asks for its kind, so a full answer is kept. The map is replaced whenever one could have changed. */
  private resolved = new Map<string, Promise<Resolution>>();

  readonly reload = sharedRun(() => this.load());

  constructor(
    private readonly transport: Transport,
    private readonly onChange: () => void,
  ) {
    this.schemas = new Schemas(transport);
  }

  /** Whether something is wrong that only asking again will show to be mended. */
  get troubled(): boolean {
    return this.failure !== null || this.schemasFailing || Boolean(this.discovery?.broken.length);
  }

  /** What is cached is known to be out of date. */
  expire(): void {
    this.doubleChecks.clear();
    this.schemaWaits.clear();
    this.resolved = new Map();
    this.due = this.reload();
  }

  /** Changes along with the kind's schema. */
  editionOf({ apiVersion }: Kind): number {
    return this.schemas.editionOf(apiVersion);
  }

  async current(): Promise<Discovery | Failure> {
    await (this.due ??= this.reload());
    return this.discovery ?? failure(`Discovery failed. ${this.failure ?? ""}`);
  }

  async locate(kind: Kind): Promise<Located> {
    await (this.due ??= this.reload());
    const key = keyOfKind(kind);
    if (!this.discovery?.resources.has(key)) await this.doubleChecks.get(key, this.reload);

    const resource = this.discovery?.resources.get(key);
    if (resource) return { kind: "served", resource };
    if (!this.discovery || this.failure !== null)
      return { kind: "failed", message: `Discovery failed. ${this.failure ?? ""}` };
    const alternatives = alternativesTo(kind, this.discovery);
    // A broken version of the same group may be where the kind is served.
    const broken = this.discovery.broken.find(
      (each) => each === kind.apiVersion || (alternatives.length === 0 && groupOf(each) === groupOf(kind.apiVersion)),
    );
    if (broken === undefined) return { kind: "unserved", alternatives };
    return { kind: "failed", message: `The aggregated API ${broken} is not available. Check its APIService.` };
  }

  resolve(kind: Kind): Promise<Resolution> {
    return this.resolved.get(keyOfKind(kind)) ?? this.resolveAnew(kind);
  }

  private async resolveAnew(kind: Kind): Promise<Resolution> {
    const { resolved } = this;
    const located = await this.locate(kind);
    if (located.kind !== "served") return located;

    let schema = await this.schemas.of(kind.apiVersion);
    if (isAwaited(schema, kind)) {
      const waiting = this.schemaWaits.get(keyOfKind(kind)) ?? this.waitForSchema(kind);
      this.schemaWaits.set(keyOfKind(kind), waiting);
      await waiting;
      schema = await this.schemas.of(kind.apiVersion);
    }
    if (schema.kind === "failure") {
      this.schemasFailing = true;
      return { kind: "failed", message: `The schema of ${kind.apiVersion} cannot be read. ${schema.message}` };
    }
    const openApi = schema.kind === "published" && !isAwaited(schema, kind) ? schema.document : null;
    const resolution = { kind: "served", namespaced: located.resource.namespaced, openApi } as const;
    if (openApi) resolved.set(keyOfKind(kind), Promise.resolve(resolution));
    return resolution;
  }

  /** A CRD is served a moment before its schema is published. */
  private async waitForSchema(kind: Kind): Promise<void> {
    for (let tries = 0; tries <= SCHEMA_TRIES; tries++) {
      if (tries > 0) await pause(backOff(tries - 1, Infinity), this.transport.closed);
      await this.reload();
      if (!isAwaited(await this.schemas.of(kind.apiVersion), kind)) return;
    }
  }

  /** Until it is ready, a server may list only some of its kinds, and the rest must not pass for deleted. */
  private async isStarting(): Promise<boolean> {
    const reply = await this.transport.send({ path: "/readyz", once: true });
    return reply.kind === "failure" && reply.code === 500;
  }

  private async load(): Promise<void> {
    // The first load is spared the question, since a kind that it lacks is looked for again.
    const starting = this.discovery !== undefined && (await this.isStarting());
    const [found, schemas] = await Promise.all([discover(this.transport), this.schemas.reload()]);
    if (found.kind === "discovered") {
      const kept = starting ? (this.discovery?.resources ?? []) : [];
      this.discovery = { ...found, resources: new Map([...kept, ...found.resources]) };
    }
    this.failure = found.kind === "failure" ? found.message : starting ? "The API server is not ready." : null;
    this.schemasFailing = schemas.failing;
    this.resolved = new Map();

    const before = this.fingerprint;
    const { resources, broken } = this.discovery ?? {};
    this.fingerprint = JSON.stringify([this.failure === null, broken, [...(resources?.values() ?? [])]]);
    if (schemas.changed || (before !== undefined && before !== this.fingerprint)) this.onChange();
  }
}

function isAwaited(schema: Schema, kind: Kind): boolean {
  return schema.kind === "unpublished" || (schema.kind === "published" && !schema.kinds.has(keyOfKind(kind)));
}

export function whyUnserved({ apiVersion, kind }: Kind, alternatives: readonly string[]): string {
  const elsewhere = alternatives.length > 0 ? ` It serves that kind in ${alternatives.join(", ")}.` : "";
  return `The cluster does not serve ${kind} in ${apiVersion}.${elsewhere}`;
}

/** The OpenAPI v3 document of each group version, fetched when first wanted and kept until its hash changes. */
class Schemas {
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
