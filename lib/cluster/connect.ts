import { text } from "node:stream/consumers";
import { pause } from "../async/pause";
import { groupBy } from "../manifest/group-by";
import { groupOf, refOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import type { Answer } from "../plan/types";
import { Catalog } from "./catalog";
import type { Cluster, ClusterLink, WriteOptions } from "./cluster";
import { countContents, Dependents } from "./contents";
import { discover } from "./discovery";
import { Feed } from "./feed";
import { IdentityCheck, type Memory } from "./identity";
import { KindTracker, readUnserved } from "./kind-tracker";
import { accessTo, fingerprintOf, type Access, type Target } from "./kubeconfig";
import { getObject, latestVersion, metadataOnly, versionOf } from "./read";
import { EVERYWHERE, keyOfKind, type Kind, type Resource, type Read } from "./resource";
import { denialChecker, rightsChecker } from "./rights";
import { Staleness } from "./staleness";
import { surveyOf } from "./survey";
import { tick } from "./tracked-object";
import { failure } from "./reply";
import { Transport } from "./transport";
import { WriteSender } from "./write-sender";

export type { Target };

const WATCH_SECONDS = 48;
const TEXT_IDLE_MS = 10_000;

/**
 * Throws if the kubeconfig cannot be used. A server that is down is no error: `problem()` says so until it is back.
 * Each watch is renewed after `watchSeconds`, which bounds how long a frozen connection goes unnoticed.
 */
export function connectCluster(target: Target, watchSeconds: number = WATCH_SECONDS): Cluster {
  return connectTo(accessTo(target), watchSeconds);
}

/** Throws now if the kubeconfig cannot be used, and connects later. */
export function linkTo(target: Target): ClusterLink {
  const access = accessTo(target);
  function briefly<Result>(ask: (transport: Transport) => Promise<Result>): Promise<Result> {
    const transport = new Transport(access, () => undefined);
    return ask(transport).finally(() => transport.close());
  }
  return {
    name: access.name,
    defaultNamespace: access.namespace,
    connect: (mayWrite, memory) => connectTo({ ...access, mayWrite }, WATCH_SECONDS, { memory }),
    discover: () => briefly(discover),
    get: (path, accept) => briefly((transport) => transport.send({ path, accept })),
  };
}

type Topic = "catalog" | "health";

/** What a connection that impersonates takes from the one that it was made from. */
interface Parent {
  catalog: Catalog;
  fingerprint: string;
  check: IdentityCheck | undefined;
  onChange: Cluster["onChange"];
  announce: (what: Topic) => void;
}

function connectTo(
  access: Access,
  watchSeconds: number,
  { parent, memory }: { parent?: Parent; memory?: Memory | undefined } = {},
): Cluster {
  const accounts = new Map<string, Cluster>();
  const listeners: ((what: Topic) => void)[] = [];
  const trackers = new Map<string, KindTracker>();
  const check: IdentityCheck | undefined = memory
    ? new IdentityCheck({
        ask: () => transport.identify(),
        fingerprint: () => fingerprintOf(access),
        memory,
        isClosed: () => transport.closed.aborted,
      })
    : parent?.check;
  const transport: Transport = new Transport(access, () => (parent?.announce ?? announce)("health"), check);
  const catalog = parent?.catalog ?? new Catalog(transport, () => announce("catalog"));
  const rightsTo = rightsChecker(transport);
  const isDenied = denialChecker(rightsTo);
  const dependents = new Dependents(transport);
  const staleness = new Staleness(() => announce("health"));
  const sender = new WriteSender(transport, catalog, rightsTo);
  const crdWatch = parent ? undefined : keepCatalogCurrent(catalog, transport, watchSeconds);
  parent?.onChange(announce);
  check?.onChange(({ kind }) => {
    // Watches that are still open would keep objects current that are no longer there.
    if (kind === "other") transport.interrupt();
    if (parent) return;
    if (kind !== "other") {
      catalog.expire();
      announce("catalog");
    }
    announce("health");
  });

  function announce(what: Topic): void {
    if (transport.closed.aborted) return;
    if (what === "catalog") {
      void crdWatch?.openNow();
      for (const tracker of trackers.values()) tracker.wake();
    }
    for (const listener of listeners) listener(what);
  }

  function trackerOf({ apiVersion, kind }: Kind): KindTracker {
    const key = keyOfKind({ apiVersion, kind });
    const tracker =
      trackers.get(key) ??
      new KindTracker({ transport, catalog, rightsTo, staleness, watchSeconds }, { apiVersion, kind });
    trackers.set(key, tracker);
    return tracker;
  }

  async function share(ref: ObjectRef, object: KubeObject | null, askedAt: number): Promise<void> {
    await trackers.get(keyOfKind(ref))?.see(ref, { object, version: versionOf(object), askedAt });
  }

  async function read(ref: ObjectRef): Promise<Read> {
    const located = await catalog.locate(ref);
    if (located.kind !== "served") return readUnserved(ref, located);
    const askedAt = tick();
    const found = await getObject(transport, located.resource, ref);
    if (found.kind !== "failure") {
      await share(ref, found.kind === "found" ? found.object : null, askedAt);
      return found;
    }
    // Only discovery can tell a kind that is gone from one that has moved.
    const now = found.code === 404 ? await catalog.reload().then(() => catalog.locate(ref)) : located;
    return now.kind === "served" ? { kind: "failed", message: found.message } : readUnserved(ref, now);
  }

  async function write(ref: ObjectRef, { dryRun }: WriteOptions, send: () => Promise<Answer>): Promise<Answer> {
    const askedAt = tick();
    const answer = await send();
    if (dryRun || answer.kind !== "accepted") return answer;
    if (keyOfKind(ref) === keyOfKind(CRDS)) catalog.expire();
    // The answer to a delete does not say whether a finalizer holds the object.
    await (answer.object ? share(ref, answer.object, askedAt) : trackers.get(keyOfKind(ref))?.reread([ref]));
    return answer;
  }

  const cluster: Cluster = {
    name: access.name,
    fingerprint: parent?.fingerprint ?? memory?.firstFingerprint ?? fingerprintOf(access),
    identity: transport.identity,
    defaultNamespace: access.namespace,
    problem: () => transport.problem ?? check?.problem ?? null,
    staleness: () => staleness.message,
    watches() {
      const feeds = [...trackers.values()].flatMap((tracker) => tracker.watches());
      const open = feeds.filter((feed) => feed.isOpen).length;
      return { open, broken: feeds.length - open };
    },
    resolve: (kind) => catalog.resolve(kind),
    get: (path, accept) => transport.send({ path, accept }),
    async text(path) {
      const stream = await transport.stream({ path, accept: "*/*", once: true, idleMs: TEXT_IDLE_MS });
      if (stream.kind === "failure") return stream.code === 204 ? { kind: "success", text: "" } : stream;
      return text(stream.body).then(
        (read) => ({ kind: "success", text: read }),
        () => failure("The connection broke off."),
      );
    },
    survey: surveyOf(transport, catalog, watchSeconds),
    reloadCatalog: catalog.reload,
    onChange: (listener) => void listeners.push(listener),
    track: (ref, onChange) => trackerOf(ref).track(ref, onChange),
    async reread(refs) {
      await Promise.all([...groupBy(refs, trackerOf)].map(([tracker, its]) => tracker.reread(its)));
    },
    read,
    countContents: (holder) => countContents(transport, holder),
    takenAlong: (object, afresh) => dependents.of(object, afresh),
    async forbids(verb, ref) {
      const located = await catalog.locate(ref);
      if (located.kind !== "served") return false;
      const kind = { group: groupOf(ref.apiVersion), resource: located.resource.plural };
      return isDenied({ verb, ...kind, namespace: ref.namespace, name: null });
    },
    create: (object, options) => write(refOf(object), options, () => sender.create(object, options)),
    patch: (ref, patch, options) => write(ref, options, () => sender.patch(ref, patch, options)),
    delete: (ref, preconditions, options) => write(ref, options, () => sender.delete(ref, preconditions, options)),
    actingAs(account) {
      // Once closed, it refuses everything, and must open nothing new.
      if (!account || transport.closed.aborted) return cluster;
      const username = `system:serviceaccount:${account.namespace}:${account.name}`;
      // This replaces whatever the kubeconfig impersonates, whose groups would add to the account's rights.
      const user = { ...access.user, impersonateUser: undefined, impersonation: { "Impersonate-User": [username] } };
      const acting =
        accounts.get(username) ??
        connectTo({ ...access, user }, watchSeconds, {
          parent: {
            catalog,
            fingerprint: cluster.fingerprint,
            check,
            announce,
            onChange: (listener) => cluster.onChange(listener),
          },
        });
      accounts.set(username, acting);
      return acting;
    },
    close() {
      transport.close();
      crdWatch?.stop();
      for (const account of accounts.values()) account.close();
      for (const tracker of trackers.values()) tracker.close();
    },
  };
  return cluster;
}

const CRDS: Resource = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  plural: "customresourcedefinitions",
  namespaced: false,
};

/** Discovery and OpenAPI follow a CRD with a lag, so one change is followed by reloads with these gaps. */
const FOLLOW_UP_MS = [250, 750, 2_000, 5_000];
const TICK_MS = 2_000;
/** In ticks. Even with a watch on CRDs, aggregated APIs and upgrades are found only by asking. */
const POLL_EVERY = { unreachable: 1, unwatched: 5, watched: 30 };

/** Reloads the catalog when CRDs change, and now and then, until the transport closes. Returns the watch on CRDs. */
function keepCatalogCurrent(catalog: Catalog, transport: Transport, watchSeconds: number): Feed {
  let followUps = new AbortController();
  let watching = false;
  let missedSome = false;

  function crdsChanged(): void {
    catalog.expire();
    followUps.abort();
    followUps = new AbortController();
    void followUp(followUps.signal);
  }

  async function followUp(superseded: AbortSignal): Promise<void> {
    for (const ms of FOLLOW_UP_MS) {
      await pause(ms, superseded);
      if (superseded.aborted) return;
      await catalog.reload();
    }
  }

  async function poll(): Promise<void> {
    for (let tick = 1; !transport.closed.aborted; tick++) {
      await pause(TICK_MS, transport.closed);
      const reachable = watching && !catalog.troubled ? "watched" : "unwatched";
      if (tick % POLL_EVERY[transport.problem === null ? reachable : "unreachable"] === 0) await catalog.reload();
    }
  }

  transport.closed.addEventListener("abort", () => followUps.abort());
  void poll();
  return new Feed(transport, {
    resource: CRDS,
    scope: EVERYWHERE,
    accept: metadataOnly("PartialObjectMetadata"),
    watchSeconds,
    longestPauseMs: 60_000,
    async list(signal) {
      const listed = await latestVersion(transport, { resource: CRDS, scope: EVERYWHERE, signal });
      if (listed.kind === "failure") return listed;
      if (missedSome) crdsChanged();
      missedSome = true;
      return listed;
    },
    onEvent: crdsChanged,
    onState(failure) {
      watching = failure === null;
      missedSome = true;
    },
  });
}
