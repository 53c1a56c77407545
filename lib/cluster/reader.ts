import { refOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { textAt } from "../manifest/json";
import type { Read } from "./cluster";
import { listPages, type Listed } from "./list";
import { covers, hasImpossibleName, keyOfScope, pathOf, whyOutOfScope, type Resource, type Scope } from "./resource";
import { tick, type Sighting, type TrackedObject } from "./tracked-object";
import type { Transport } from "./transport";

/** A list costs about as much as one GET for each this many objects in it. */
const LISTED_PER_GET = 25;
const ALWAYS_BY_GET = 4;

export function versionOf(object: KubeObject | null): string | undefined {
  return textAt(object, "metadata", "resourceVersion");
}

/** What can be said of an object without asking, where no request could name it. */
export function readUnaddressable(resource: Resource, ref: ObjectRef): Read | null {
  const message = whyOutOfScope(resource, ref);
  if (message !== null) return { kind: "failed", message };
  return hasImpossibleName(ref) ? { kind: "missing" } : null;
}

export async function getObject(transport: Transport, resource: Resource, ref: ObjectRef): Promise<Read> {
  const known = readUnaddressable(resource, ref);
  if (known) return known;
  const reply = await transport.send({ path: pathOf(resource, ref) });
  if (reply.kind === "success") return { kind: "found", object: reply.body as KubeObject };
  return reply.code === 404 ? { kind: "missing" } : { kind: "failed", message: reply.message };
}

/** Brings what the server says of one resource to its tracked objects, and drops what it says of others. */
export class Reader {
  /** How many objects each scope held when it was last listed. */
  private readonly sizes = new Map<string, number>();

  constructor(
    private readonly transport: Transport,
    readonly resource: Resource,
    private readonly objects: ReadonlyMap<string, TrackedObject>,
  ) {}

  async see(ref: Scope, sighting: Sighting): Promise<void> {
    const tracked = this.objects.get(keyOfScope(ref));
    if (tracked && !tracked.see(sighting)) await this.get(tracked);
  }

  async get(tracked: TrackedObject): Promise<void> {
    const askedAt = tick();
    const read = await getObject(this.transport, this.resource, tracked.ref);
    if (read.kind === "failed") {
      tracked.failRead(read.message);
      return;
    }
    const object = read.kind === "found" ? read.object : null;
    await this.see(tracked.ref, { object, version: versionOf(object), askedAt });
  }

  async list(scope: Scope, signal?: AbortSignal): Promise<Listed> {
    const askedAt = tick();
    const seeing: Promise<void>[] = [];
    let unseen: Set<TrackedObject> | undefined;
    let size = 0;
    const listed = await listPages(this.transport, { resource: this.resource, scope, signal }, (page, version) => {
      // An object that is tracked from a later page on may have been on an earlier one, so the list cannot call it missing.
      unseen ??= new Set(this.within(scope));
      size += page.length;
      for (const object of page) {
        const tracked = this.objects.get(keyOfScope(refOf(object)));
        if (!tracked) continue;
        unseen.delete(tracked);
        seeing.push(this.see(tracked.ref, { object, version, askedAt }));
      }
    });
    if (listed.kind === "listed") {
      this.sizes.set(keyOfScope(scope), size);
      for (const { ref } of unseen ?? [])
        seeing.push(this.see(ref, { object: null, version: listed.version, askedAt }));
    }
    await Promise.all(seeing);
    return listed;
  }

  /** Reads objects afresh, by a list of their scope or by GETs, whichever is cheaper. Each stands in if the other fails. */
  async refresh(objects: readonly TrackedObject[], scope: Scope | null): Promise<void> {
    const getEach = (): Promise<unknown> => Promise.all(objects.map((tracked) => this.get(tracked)));
    if (scope === null) {
      await getEach();
    } else if (objects.length > Math.max(ALWAYS_BY_GET, (this.sizes.get(keyOfScope(scope)) ?? 0) / LISTED_PER_GET)) {
      const listed = await this.list(scope);
      if (listed.kind === "listed") return;
      if (listed.code === null) for (const tracked of objects) tracked.failRead(listed.message);
      else await getEach();
    } else {
      await getEach();
      if (objects.some((tracked) => tracked.isUnreadable)) await this.list(scope);
    }
  }

  within(scope: Scope): TrackedObject[] {
    return [...this.objects.values()].filter(({ ref }) => covers(scope, ref) && !readUnaddressable(this.resource, ref));
  }
}
