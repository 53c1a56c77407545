import { groupBy } from "../manifest/group-by";
import { textAt } from "../manifest/json";
import { getObject, listPages, readUnaddressable, versionOf, type Listed } from "./read";
import { covers, keyOfScope, type Resource, type Scope } from "./resource";
import { isOverload } from "./throttle";
import { tick, type Sighting, type TrackedObject } from "./tracked-object";
import type { Transport } from "./transport";

/** A request costs about as much as this many objects in a list. */
export const LISTED_PER_REQUEST = 25;
const ALWAYS_BY_GET = 4;

/**
 * Brings what the server says of one resource to its tracked objects, and drops what it says of others. The cost follows
 * the number of objects wanted, not the cluster's size: a list that proves to be mostly of others is given up for lists
 * of namespaces, and those for GETs.
 */
export class Reader {
  /** About how many objects each scope held when it was last listed. */
  private readonly sizes = new Map<string, number>();

  constructor(
    private readonly transport: Transport,
    readonly resource: Resource,
    private readonly objects: ReadonlyMap<string, TrackedObject>,
  ) {}

  async see(ref: Scope, sighting: Sighting): Promise<void> {
    const tracked = this.objects.get(keyOfScope(ref));
    if (tracked && !tracked.see(sighting)) await this.get(tracked, true);
  }

  /** Reads all of a scope's tracked objects, each no earlier than the version that it gives to watch from. */
  async catchUp(scope: Scope, signal: AbortSignal): Promise<Listed> {
    const { listed, unread } = await this.list(scope, null, signal);
    if (listed.kind === "listed") await this.readApart(unread, scope, signal);
    return listed;
  }

  /** Reads objects afresh. `scope` is one that may be listed, if there is any. */
  async refresh(objects: readonly TrackedObject[], scope: Scope | null, signal?: AbortSignal): Promise<void> {
    if (scope === null) {
      await Promise.all(objects.map((tracked) => this.get(tracked, false)));
      return;
    }
    const others = (this.sizes.get(keyOfScope(scope)) ?? 0) - objects.length;
    if (objects.length <= ALWAYS_BY_GET || !isWorthListing(scope, objects, others))
      return this.readApart(objects, scope, signal);

    const { listed, unread } = await this.list(scope, objects, signal);
    // A server that is in trouble is not helped by a request for each object.
    if (listed.kind === "listed" || (listed.code !== null && !isOverload(listed)))
      await this.readApart(unread, scope, signal);
    else if (!signal?.aborted) for (const tracked of unread) tracked.failRead(listed.message);
  }

  within(scope: Scope): TrackedObject[] {
    return [...this.objects.values()].filter(({ ref }) => covers(scope, ref) && !readUnaddressable(this.resource, ref));
  }

  private async readApart(objects: readonly TrackedObject[], scope: Scope, signal?: AbortSignal): Promise<void> {
    if (signal?.aborted) return;
    const reads = spansNamespaces(scope, objects)
      ? [...byNamespace(objects)].map(([namespace, its]) => this.refresh(its, { namespace, name: null }, signal))
      : objects.map((tracked) => this.get(tracked, true));
    await Promise.all(reads);
  }

  /** With `mayList`, a list of that one name stands in for a GET that RBAC denies. */
  private async get(tracked: TrackedObject, mayList: boolean): Promise<void> {
    const askedAt = tick();
    const read = await getObject(this.transport, this.resource, tracked.ref);
    if (read.kind !== "failure") {
      const object = read.kind === "found" ? read.object : null;
      return this.see(tracked.ref, { object, version: versionOf(object), askedAt });
    }
    if (mayList && read.code === 403 && (await this.list(tracked.ref, [tracked])).listed.kind === "listed") return;
    tracked.failRead(read.message);
  }

  /** Lists for as long as that is the cheapest way to the `wanted` objects, or to all, and gives those that it left. */
  private async list(
    scope: Scope,
    wanted: readonly TrackedObject[] | null,
    signal?: AbortSignal,
  ): Promise<{ listed: Listed; unread: readonly TrackedObject[] }> {
    const { apiVersion, kind } = this.resource;
    const askedAt = tick();
    const seeing: Promise<void>[] = [];
    const firstPageSize = 2 * (wanted ?? this.within(scope)).length + LISTED_PER_REQUEST;
    let unread = wanted && new Set(wanted);
    let size = 0;

    const listed = await listPages(
      this.transport,
      { resource: this.resource, scope, signal, firstPageSize },
      (page) => {
        const { items, version, isLast, remaining } = page;
        // An object that is tracked from a later page on may have been on an earlier one, so the list cannot call it missing.
        unread ??= new Set(this.within(scope));
        for (const item of items) {
          const ref = { namespace: textAt(item.metadata, "namespace") || null, name: item.metadata.name };
          const tracked = this.objects.get(keyOfScope(ref));
          if (!tracked) continue;
          unread.delete(tracked);
          seeing.push(this.see(ref, { object: Object.assign({ apiVersion, kind }, item), version, askedAt }));
        }
        size += items.length;
        // Where the server does not say how many follow, as many again is the guess.
        const ahead = isLast ? 0 : (remaining ?? size);
        this.sizes.set(keyOfScope(scope), size + ahead);
        if (!isLast)
          return unread.size > 0 && isWorthListing(scope, [...unread], ahead - unread.size) ? "more" : "enough";

        for (const { ref } of unread) seeing.push(this.see(ref, { object: null, version, askedAt }));
        unread.clear();
        return "enough";
      },
    );
    await Promise.all(seeing);
    return { listed, unread: [...(unread ?? [])] };
  }
}

/** Whether to list past so many `others`, sooner than ask for each namespace or object. */
function isWorthListing(scope: Scope, wanted: readonly TrackedObject[], others: number): boolean {
  if (others <= wanted.length) return true;
  return others <= (spansNamespaces(scope, wanted) ? byNamespace(wanted).size : wanted.length) * LISTED_PER_REQUEST;
}

function spansNamespaces(scope: Scope, objects: readonly TrackedObject[]): boolean {
  return scope.namespace === null && objects.some(({ ref }) => ref.namespace !== null);
}

function byNamespace(objects: readonly TrackedObject[]): Map<string | null, TrackedObject[]> {
  return groupBy(objects, ({ ref }) => ref.namespace);
}
