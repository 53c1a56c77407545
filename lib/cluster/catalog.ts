import { groupOf } from "../manifest/identity";
import type { Resolution } from "./cluster";
import { alternativesTo, discover, type Discovery } from "./discovery";
import { backOff, pause } from "./pause";
import { Recent } from "./recent";
import { keyOfKind, type Kind, type Resource } from "./resource";
import { Schemas, type Schema } from "./schemas";
import { sharedRun } from "./shared-run";
import type { Transport } from "./transport";

export type Located = { kind: "served"; resource: Resource } | Exclude<Resolution, { kind: "served" }>;

/** How long a kind stays unserved without asking again, unless a CRD changes. */
const UNSERVED_MS = 5_000;
/** Reloads, about three seconds in all, while a served kind has no schema yet. */
const SCHEMA_TRIES = 5;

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
