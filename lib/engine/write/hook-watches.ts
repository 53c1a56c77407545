import { setAlarm } from "../../async/pause";
import type { Cluster } from "../../cluster/cluster";
import { refOf, type KubeObject } from "../../manifest/identity";
import type { DueWrite } from "../../store/writes";
import { uidOf } from "../queue/situation";

/** Watches the hooks that run. A Job with a short time to live is gone before it can be read, so its last state is kept. */
export class HookWatches {
  /** By reconciliation id. */
  readonly #watches = new Map<string, { last: KubeObject; stop(): void }>();

  /** `nudge` is told the object's id whenever its hook has changed, or has run out of time. */
  constructor(private readonly nudge: (objectId: string) => void) {}

  watch({ id, objectId }: DueWrite, cluster: Cluster, live: KubeObject, deadline: number): void {
    const known = this.#watches.get(id);
    if (known && uidOf(known.last) === uidOf(live)) return;
    this.end(id);
    const tracking = cluster.track(refOf(live), (_, now) => {
      if (now.kind === "found" && uidOf(now.object) === uidOf(live)) watch.last = now.object;
      this.nudge(objectId);
    });
    const cancelAlarm = setAlarm(deadline, () => this.nudge(objectId));
    const watch = {
      last: live,
      stop(): void {
        tracking.stop();
        cancelAlarm();
      },
    };
    this.#watches.set(id, watch);
  }

  lastSeen(id: string): KubeObject | undefined {
    return this.#watches.get(id)?.last;
  }

  end(id: string): void {
    this.#watches.get(id)?.stop();
    this.#watches.delete(id);
  }

  endAll(): void {
    for (const id of this.#watches.keys()) this.end(id);
  }
}
