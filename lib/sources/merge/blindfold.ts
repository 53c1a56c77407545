import { identityOf, refOf, type KubeObject, type ObjectRef } from "../../manifest/identity";
import { get, isObject, listAt, textAt, type JsonObject } from "../../manifest/json";
import type { Manifest } from "../../manifest/parse";
import { provenanceOf, type Place } from "../../manifest/provenance";
import { placeOf } from "../placement";
import type { ClusterAccess } from "../render/recipe";
import { standInSecret, withStandIns } from "./stand-ins";

const SECRETS = /^\/api\/v1\/(namespaces\/[^/]+\/)?secrets([/?]|$)/;

/**
 * What a rendering that nobody has reviewed sees of the cluster. Masking its result would not do, since which fields
 * come out masked can spell a value. So it never gets one. It lasts as long as the renderings that are remembered.
 */
export class Blindfold {
  /** The paths of the Secrets that the source's own branch reads. No other Secret is asked for. */
  readonly #known = new Set<string>();
  /** Where the source's objects hold values from Secrets, by identity. */
  readonly #places = new Map<string, Place[]>();

  learn(base: readonly Manifest[], namespace: string | undefined): void {
    for (const { object } of base) {
      const { secret } = provenanceOf(object);
      if (!secret) continue;
      for (const namespaced of [true, false])
        this.#places.set(identityOf(placeOf(object, namespace, namespaced)), secret);
    }
  }

  /** `onHidden` is told when a Secret is made to look missing. */
  over(cluster: ClusterAccess, reader: "base" | "merge", onHidden: () => void): ClusterAccess {
    const read: ClusterAccess["get"] = async (path, accept) => {
      const isSecret = SECRETS.test(path);
      if (isSecret && reader === "base") this.#known.add(path);
      if (isSecret && !this.#known.has(path)) {
        // With a query, it is the search for a new release's records.
        if (!path.includes("?")) onHidden();
        return { kind: "failure", code: 404, message: "" };
      }
      const reply = await cluster.get(path, accept);
      if (reply.kind === "failure") return reply;
      const { body } = reply;
      const kind = textAt(body, "kind")?.replace(/List$/, "") ?? "";
      const cover = (item: JsonObject): JsonObject =>
        isSecret ? standInSecret(item) : this.#covered(item, textAt(body, "apiVersion") ?? "", kind);
      if (!Array.isArray(get(body, "items"))) return { ...reply, body: cover(body) };
      return { ...reply, body: { ...body, items: listAt(body, "items").filter(isObject).map(cover) } };
    };
    const hidesSecret = ({ namespace, name }: ObjectRef): boolean =>
      !this.#known.has(`/api/v1/namespaces/${namespace}/secrets/${encodeURIComponent(name)}`);
    return { ...cluster, get: read, hidesSecret };
  }

  /** A list's items do not say what kind they are. */
  #covered(item: JsonObject, apiVersion: string, kind: string): JsonObject {
    if (textAt(item, "metadata", "name") === undefined) return item;
    const live = { apiVersion, kind, ...item } as KubeObject;
    const places = this.#places.get(identityOf(refOf(live)));
    return places ? withStandIns(live, places) : item;
  }
}
