import { Recent } from "../async/sharing";
import type { Cluster } from "../cluster/cluster";
import type { Read } from "../cluster/resource";
import type { KubeObject, ObjectRef } from "../manifest/identity";
import { get, textAt, type JsonObject } from "../manifest/json";
import { bundledShape, shapeOfKind, type Shape } from "../plan";
import { ANYTHING, type TakenAlong } from "../plan/types";
import type { AdmissionRequest } from "./admission-review";

const FRESH_MS = 1000;
const USERNAME_MS = 60_000;
/** The API server is waiting for the gate meanwhile. */
const PATIENCE_MS = 2000;
const TOO_SLOW = { kind: "failed", message: "The API server did not answer in time." } as const;

/** What a request does not say, asked of its cluster. Answers are shared for a second, so retries cost no requests. */
export class Surroundings {
  readonly #reads = new Recent<Read>(() => FRESH_MS);
  readonly #rights = new Recent<boolean>(() => FRESH_MS);
  readonly #self = new Recent<string | undefined>((name) => (name === undefined ? FRESH_MS : USERNAME_MS));

  constructor(private readonly cluster: Cluster) {}

  /** The bundled schema stands in for one that cannot be had. */
  async shapeOf(kind: Pick<ObjectRef, "apiVersion" | "kind">): Promise<Shape> {
    const resolution = await inTime(this.cluster.resolve(kind), TOO_SLOW);
    return resolution.kind === "served" && resolution.openApi
      ? shapeOfKind(resolution.openApi, kind)
      : bundledShape(kind);
  }

  async isNamespaced(kind: Pick<ObjectRef, "apiVersion" | "kind">): Promise<boolean> {
    const resolution = await inTime(this.cluster.resolve(kind), TOO_SLOW);
    return resolution.kind !== "served" || resolution.namespaced;
  }

  /** An answer is shared only among those who give the same `occasion`. */
  read(ref: ObjectRef, occasion = ""): Promise<Read> {
    return this.#reads.get(JSON.stringify([ref, occasion]), () => inTime(this.cluster.read(ref), TOO_SLOW));
  }

  /** Only a retry goes by an earlier answer, and only by a no, since a create often follows a delete or a create at once. */
  async exists(ref: ObjectRef, isRetry: boolean): Promise<boolean> {
    if (isRetry && (await this.read(ref)).kind !== "found") return false;
    return (await inTime(this.cluster.read(ref), TOO_SLOW)).kind === "found";
  }

  takenAlong(object: KubeObject): Promise<TakenAlong[]> {
    return inTime(this.cluster.takenAlong(object, true), [ANYTHING]);
  }

  /** Who Driftgate is to this cluster. */
  username(): Promise<string | undefined> {
    return this.#self.get("", async () => {
      const review = await this.#ask({ apiVersion: "authentication.k8s.io/v1", kind: "SelfSubjectReview" });
      return textAt(review, "status", "userInfo", "username");
    });
  }

  /** False also where the cluster does not say. */
  mayReadSecret(
    { username: user, groups, uid, extra }: AdmissionRequest["userInfo"],
    { namespace, name }: ObjectRef,
  ): Promise<boolean> {
    const resourceAttributes = { verb: "get", resource: "secrets", namespace, name };
    const spec = { user, groups: groups ?? [], uid: uid ?? "", extra: extra ?? {}, resourceAttributes };
    return this.#rights.get(JSON.stringify(spec), async () => {
      const review = await this.#ask({ apiVersion: "authorization.k8s.io/v1", kind: "SubjectAccessReview", spec });
      return get(review, "status", "allowed") === true;
    });
  }

  /** A review is a create that stores nothing, so it is answered just the same as a dry run. */
  async #ask(review: JsonObject & Pick<KubeObject, "apiVersion" | "kind">): Promise<KubeObject | null> {
    const answer = await inTime(this.cluster.create({ ...review, metadata: { name: "" } }, { dryRun: true }), TOO_SLOW);
    return answer.kind === "accepted" ? answer.object : null;
  }
}

async function inTime<Result, Late>(work: Promise<Result>, late: Late): Promise<Result | Late> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<Late>((resolve) => (timer = setTimeout(resolve, PATIENCE_MS, late)));
  return Promise.race([work, timeout]).finally(() => clearTimeout(timer));
}
