import { normalize } from "node:path";
import { refOf, type KubeObject, type ObjectRef } from "../../manifest/identity";
import { objectOf, type JsonObject } from "../../manifest/json";
import { printJson } from "../../manifest/json-text";
import { ManifestError, type Manifest } from "../../manifest/parse";
import { provenanceOf, withProvenance } from "../../manifest/provenance";
import { ApiError, FetchError } from "../../model/error";
import type { Reach } from "../../model/may";
import type { PreviewedRef } from "../../model/records";
import { valueTrace } from "../../store/value-traces";
import { getSource } from "../../store/sources";
import type { Store } from "../../store/store";
import { listOf } from "../../text/wording";
import { withoutRepeatedHooks } from "../checks";
import { readsTheSame, touchTest } from "../git/reading";
import { unmasked } from "../inline-values";
import type { Loader } from "../loader";
import { placeOf } from "../placement";
import { reachTest } from "../reach";
import type { Fetcher } from "../remotes/fetcher";
import { isChartFault } from "../render/helm/study";
import { manifestOf, type ClusterAccess, type HeldManifest } from "../render/recipe";
import { RemoteError } from "../render/remotes";
import { prepareRendering, type Rendering } from "../render/render";
import { mirrorOf, namesOf } from "../types/git";
import { renderSettingsOf } from "../types/module";
import { Blindfold } from "./blindfold";
import { fetchMerge, type WantedMerge } from "./fetch-merge";
import { graft, type Grafted } from "./graft";
import { withoutSecrets } from "./stand-ins";

export interface MergeRequest extends WantedMerge {
  name: string;
  /** Gives manifests even for a merge that touches none of the source's files. */
  evenIfUntouched?: boolean;
}

export type MergeLoad = { ref: PreviewedRef } & (
  | ({ kind: "rendered"; base: readonly Manifest[]; missedSecret: boolean } & Grafted)
  | { kind: "untouched" }
  | MergeFailure
);

export interface MergeFailure {
  kind: "failed";
  cause: "conflict" | "render";
  message: string;
  /** Whether the message is known to quote no live value and no credential. */
  isPublic?: boolean;
}

export const MISSED_SECRET =
  "It asks for a Secret that its base does not read. A preview reads no new Secret, so that one looked missing.";

/** What git sources would hold if a ref were merged. Nothing is stored. What may pass by itself is thrown. */
export class Merges {
  readonly #blindfolds = new Map<string, Blindfold>();

  constructor(
    private readonly store: Store,
    private readonly loader: Loader,
    private readonly fetcher: Fetcher,
    private readonly signal: AbortSignal,
  ) {}

  async load(request: MergeRequest, reach: Reach | null): Promise<MergeLoad> {
    const { store, fetcher, signal } = this;
    const { name } = request;
    const source = await getSource(store, name);
    const settings = await unmasked(store, name, source);
    if (settings.type !== "git")
      throw new ApiError("invalid-request", `${name} is a ${source.type} source, which has no refs.`);
    const { url, credential, namespace, helm } = settings;
    const isInReach = reach ? await reachTest(store, source, reach) : () => true;
    const home = { url, credential };

    return fetcher.visit({ home, signal }, async (visit): Promise<MergeLoad> => {
      const place = { access: fetcher.access, declared: source.declaredIn !== null, visit };
      const mirror = await mirrorOf(settings, place).catch((error: unknown) => {
        throw error instanceof FetchError ? new ApiError("unavailable", error.message) : error;
      });
      const { base: branch, ref, merge } = await fetchMerge(visit, mirror, settings.ref, request);
      const cannotMerge = (why: string): MergeLoad => {
        const message = `${ref.name} cannot be merged into ${ref.base.name}. ${why}.`;
        return { kind: "failed", ref, cause: "conflict", message, isPublic: true };
      };
      if (merge.kind === "unrelated") return cannotMerge("They have no commit in common");
      const conflicts = merge.kind === "conflict" ? merge.paths : [];

      const outages: string[] = [];
      const watched = (cluster: ClusterAccess): ClusterAccess => ({
        ...cluster,
        async get(path, accept) {
          const reply = await cluster.get(path, accept);
          if (reply.kind === "failure" && (reply.code ?? 500) >= 500) outages.push("The cluster could not be read.");
          return reply;
        },
      });
      const faultOf = (error: unknown): Error => {
        if (!isChartFault(error)) throw error;
        if (error instanceof RemoteError && error.code === "unreachable") outages.push(error.message);
        if (outages[0] !== undefined) throw new ApiError("unavailable", outages[0]);
        return error;
      };
      const open = async (
        files: string,
        commit: string,
        cluster: ClusterAccess,
        values?: JsonObject,
      ): Promise<Opened> => {
        const checkout = await visit.checkOut(mirror, files);
        const inputs = visit.inputsOf(checkout, url);
        const rendering = await prepareRendering(inputs, normalize(`${settings.path}/.`), {
          ...renderSettingsOf(settings),
          ...(values && { helm: { ...helm, values } }),
          name,
          signal,
          cluster: watched(cluster),
          remotes: visit,
          checkout: { refs: namesOf(branch), commit },
        });
        return { ...rendering, paths: inputs.sought, links: checkout.links };
      };
      const render = async (opened: Opened): Promise<Manifest[]> =>
        withoutRepeatedHooks((await opened.render()).manifests, namespace);

      const own = this.loader.clusterFor(name, settings);
      const opened = await open(branch.hash, branch.hash, own).catch(faultOf);
      const isUntouched =
        !(opened instanceof Error) &&
        !conflicts.some(touchTest(opened.paths)) &&
        (await readsTheSame(mirror, { ...opened, commit: branch.hash }, merge.tree));
      if (isUntouched && !request.evenIfUntouched) return { kind: "untouched", ref };
      if (merge.kind === "conflict")
        return cannotMerge(`They conflict${conflicts.length > 0 ? ` in ${listOf(conflicts, 10)}` : ""}`);
      const rendered = opened instanceof Error ? opened : await render(opened).catch(faultOf);
      // The ref may be what mends a branch that does not render. It is then compared with the last revision.
      const base = rendered instanceof Error ? (await own.held()).map(manifestOf) : rendered;
      if (isUntouched && !(rendered instanceof Error))
        return { kind: "rendered", ref, base, manifests: rendered, guesses: [], missedSecret: false };

      const reader = printJson([name, url, settings.path, reach]);
      const blindfold = this.#blindfolds.get(reader) ?? new Blindfold();
      this.#blindfolds.set(reader, blindfold);
      blindfold.learn(base, namespace);
      const missed = { secret: false };
      const blind = (side: "base" | "merge", held: readonly Manifest[]): ClusterAccess => ({
        ...blindfold.over(this.loader.clusterFor(name, settings, reader), side, () => (missed.secret = true)),
        reaches: (objects) => own.reaches(objects) && isInReach({ ...objects, name: "" }),
        held: () => Promise.resolve(held.map((each) => heldOf(each, namespace))),
      });
      const values = helm?.values && withoutSecrets(helm.values as JsonObject, await valueTrace(store, name));
      const isOfFilesAlone = !(opened instanceof Error) && ["plain", "kustomize"].includes(opened.renderer);
      const blindBase =
        isOfFilesAlone || rendered instanceof Error
          ? undefined
          : await open(branch.hash, branch.hash, blind("base", base.map(nameOnly)), values)
              .then(render)
              .catch((error: unknown) => void faultOf(error));
      const seenByMerge = blind("merge", blindBase ?? base.map(nameOnly));
      const merged = await open(merge.tree, ref.commit, seenByMerge, values).catch(faultOf);
      const blindMerge = merged instanceof Error ? merged : await render(merged).catch(faultOf);
      if (blindMerge instanceof Error) {
        // Helm's complaints may quote what it looked up, and Kustomize's a whole Secret. The parser's quote no value.
        const isPublic =
          blindMerge instanceof ManifestError && !(merged instanceof Error) && merged.renderer === "plain";
        const message = missed.secret ? `${blindMerge.message}\n${MISSED_SECRET}` : blindMerge.message;
        return { kind: "failed", ref, cause: "render", message, isPublic };
      }
      const grafted = graft({ base, blindBase: blindBase ?? base, blindMerge }, namespace);
      return { kind: "rendered", ref, base, missedSecret: missed.secret, ...grafted };
    });
  }
}

type Opened = Rendering & { paths: ReadonlySet<string>; links: readonly string[] };

function heldOf({ object, origin }: Manifest, namespace: string | undefined): HeldManifest {
  const ref: ObjectRef = placeOf(object, namespace, true);
  return { ref, file: origin.file ?? "", manifest: object, previous: undefined };
}

/** Enough for a rendering to keep a drawn name, and to say which objects it could not make. */
function nameOnly({ object, origin }: Manifest): Manifest {
  const { apiVersion, kind, name, namespace } = refOf(object);
  const metadata = objectOf([
    ["name", name],
    ["namespace", namespace ?? undefined],
  ]);
  const { from } = provenanceOf(object);
  return { object: withProvenance({ apiVersion, kind, metadata } as KubeObject, { from }), origin };
}
