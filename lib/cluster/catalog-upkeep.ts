import { pause } from "../async/pause";
import type { Catalog } from "./catalog";
import { Feed } from "./feed";
import { latestVersion, metadataOnly } from "./read";
import { EVERYWHERE, type Resource } from "./resource";
import type { Transport } from "./transport";

export const CRDS: Resource = {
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
export function keepCatalogCurrent(catalog: Catalog, transport: Transport, watchSeconds: number): Feed {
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
