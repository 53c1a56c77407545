import { ANYTHING, type Answer } from "../plan/types";
import type { Cluster, ClusterLink } from "./cluster";
import { ANY_IDENTITY } from "./identity";
import { failure } from "./reply";

/** Stands for a cluster that stored sources name and the configuration does not, as one that can never be reached. */
export function absentCluster(name: string): ClusterLink {
  const message =
    `The cluster "${name}" is not in this server's configuration. ` +
    "Add it again, move its sources to another cluster, or delete them.";
  const failed = (): Promise<{ kind: "failed"; message: string }> => Promise.resolve({ kind: "failed", message });
  const unavailable = (): Promise<Answer> =>
    Promise.resolve({ kind: "unavailable", doubt: { cause: "outage", message } });
  const cluster: Cluster = {
    name,
    fingerprint: "",
    identity: ANY_IDENTITY,
    defaultNamespace: undefined,
    problem: () => message,
    staleness: () => null,
    watches: () => ({ open: 0, broken: 0 }),
    resolve: failed,
    text: () => Promise.resolve(failure(message)),
    get: () => Promise.resolve(failure(message)),
    survey: {
      kinds: () => Promise.resolve(failure(message)),
      list: () => Promise.resolve(failure(message)),
      gather: () => Promise.resolve(failure(message)),
      watch: () => ({ stop: () => undefined }),
    },
    reloadCatalog: () => Promise.resolve(),
    onChange: () => undefined,
    track: () => ({ current: failed, stop: () => undefined }),
    reread: () => Promise.resolve(),
    read: failed,
    takenAlong: () => Promise.resolve([ANYTHING]),
    countContents: () => Promise.resolve({ counts: [], unlisted: ["any kind"] }),
    forbids: () => Promise.resolve(false),
    create: unavailable,
    patch: unavailable,
    delete: unavailable,
    actingAs: () => cluster,
    close: () => undefined,
  };
  return {
    name,
    defaultNamespace: undefined,
    connect: () => cluster,
    discover: () => Promise.resolve(failure(message)),
    get: () => Promise.resolve(failure(message)),
  };
}
