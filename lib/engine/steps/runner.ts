import { KeyedMutex } from "../../async/locks";
import { pause, setAlarm } from "../../async/pause";
import { groupBy } from "../../manifest/group-by";
import { hasManifests } from "../../model/source-types";
import { isPlanning } from "../../store/notifications";
import { abandonProgress, decisionMarks } from "../../store/progress";
import { allSources, findSource } from "../../store/sources";
import { dueWrites, sayWaiting, type DueWrite } from "../../store/writes";
import type { Context } from "../context";
import type { PlanQueue } from "../queue/plan-queue";
import { releaseOf } from "../release/release-of";
import type { WriteQueue } from "../write/write-queue";
import { AGAIN_MS, describeWait, lookAt, type Look } from "./look";

const RETRY_MS = 1000;
const LONGEST_REST_MS = 1000;
const GATHER_MS_AN_OBJECT = 0.1;

/** What the runner keeps in mind of a source between two looks. None of it has to outlast a restart. */
interface Followed {
  isQueued: boolean;
  isGathering?: boolean;
  /** How many of its loads are being planned. */
  loads: number;
  restsUntil: number;
  watchesHealth: boolean;
  /** Whether it was a source that writes, at the last look. */
  wrote?: boolean;
  cancelAlarm?: () => void;
}

/** Decides when approved reconciliations are written. Each source has its own turns, so none holds up another. */
export class Runner {
  readonly #mutex = new KeyedMutex();
  readonly #sources = new Map<string, Followed>();
  #isRunning = false;

  constructor(
    private readonly context: Context,
    private readonly planQueue: PlanQueue,
    private readonly writeQueue: WriteQueue,
    private readonly signal: AbortSignal,
  ) {}

  /** Takes up what an earlier run left, and then follows the decisions in the store. Never rejects. */
  async run(): Promise<void> {
    const { store, cluster } = this.context;
    const changes = store.changes.follow(this.signal);
    this.#isRunning = true;
    let marks: Map<string, string> | undefined;
    const catchUp = async (): Promise<void> => {
      while (!this.signal.aborted) {
        try {
          const now = await decisionMarks(store, cluster.name);
          const own = marks ? [] : (await allSources(store)).filter((source) => source.cluster === cluster.name);
          for (const { name } of own) this.wake(name);
          for (const name of new Set([...now.keys(), ...(marks?.keys() ?? [])]))
            if (now.get(name) !== marks?.get(name)) this.wake(name);
          marks = now;
          return;
        } catch (error) {
          this.#report(error);
          await pause(RETRY_MS, this.signal);
        }
      }
    };
    await catchUp();
    for await (const { topics } of changes) {
      if (topics.includes("reconciliations")) await catchUp();
      // Each look reads all that is due, and a batch's own progress is a change.
      await pause(Math.min(this.writeQueue.size, LONGEST_REST_MS), this.signal);
    }
    for (const { cancelAlarm } of this.#sources.values()) cancelAlarm?.();
  }

  /** Looks at the source's steps soon. */
  wake(name: string): void {
    if (!this.#isRunning || this.signal.aborted) return;
    const followed = this.#followed(name);
    if (followed.isQueued) return;
    followed.isQueued = true;
    void pause(Math.max(followed.restsUntil - Date.now(), 0), this.signal).then(() =>
      this.#mutex.run(name, () => {
        followed.isQueued = false;
        return this.#pass(name);
      }),
    );
  }

  /** A plan in the source has changed. */
  replanned(name: string): void {
    if (!this.#sources.get(name)?.loads) this.#gather(name);
  }

  /** The health of one of its objects has changed. */
  fared(name: string): void {
    if (this.#sources.get(name)?.watchesHealth) this.#gather(name);
  }

  /** A look reads the whole source, so the news of single objects waits for more, the longer the larger it is. */
  #gather(name: string): void {
    const followed = this.#followed(name);
    if (followed.isGathering) return;
    followed.isGathering = true;
    void pause(this.context.registry.inSource(name).length * GATHER_MS_AN_OBJECT, this.signal).then(() => {
      followed.isGathering = false;
      this.wake(name);
    });
  }

  /** Looks at the source once `planning` is over, so that whoever pushed a revision finds its hooks with it. */
  async after(name: string, planning: () => Promise<void>): Promise<void> {
    const followed = this.#followed(name);
    followed.loads++;
    await planning().finally(() => followed.loads--);
    if (this.#isRunning) await this.#mutex.run(name, () => this.#pass(name));
  }

  /** Runs `job` between two looks at the source, and resolves after the second. */
  between(name: string, job: () => Promise<void>): Promise<void> {
    return this.#mutex.run(name, async () => {
      await job();
      if (this.#isRunning) await this.#pass(name);
    });
  }

  #followed(name: string): Followed {
    const followed = this.#sources.get(name) ?? { isQueued: false, loads: 0, restsUntil: 0, watchesHealth: false };
    this.#sources.set(name, followed);
    return followed;
  }

  /** Never rejects. */
  async #pass(name: string): Promise<void> {
    if (this.signal.aborted) return;
    const followed = this.#followed(name);
    const look = await this.#advance(name, followed).catch((error: unknown) => {
      this.#report(error, name);
      return { againAt: Date.now() + RETRY_MS, watched: 0, taken: 0 };
    });
    followed.cancelAlarm?.();
    followed.cancelAlarm = setAlarm(look.againAt, () => this.wake(name));
    followed.watchesHealth = look.watched > 0;
    followed.restsUntil = Date.now() + Math.min(look.taken + look.watched / 2, LONGEST_REST_MS);
  }

  async #advance(name: string, followed: Followed): Promise<Pick<Look, "againAt" | "watched"> & { taken: number }> {
    const { store, cluster, registry } = this.context;
    // Health may change while the look is under way, after it was read.
    followed.watchesHealth = true;
    const due = await dueWrites(store, cluster.name, name);
    const fresh = due.filter((write) => !this.writeQueue.has(write));
    const source = await findSource(store, name);
    const isHere = source?.cluster === cluster.name;
    const writes = isHere && hasManifests(source) && source.mode === "apply";
    if (!writes && (isHere || !source) && followed.wrote !== false)
      await store.batched((transaction) => abandonProgress(transaction, name));
    followed.wrote = writes;

    const revisionId = writes && registry.revisionOf(name) === source.revisionId ? source.revisionId : null;
    // While Helm is at work, what looks like drift may be its own writes.
    const hasDrift = writes && fresh.some(({ hasBegun, putsBack }) => putsBack && !hasBegun);
    const clearance =
      hasDrift && source.revisionId !== null
        ? await (await releaseOf(this.context, source, source.revisionId)).check()
        : null;
    const busy = clearance?.kind === "wait" ? clearance.reason : null;
    // What has begun is seen through, and drift is put back, wherever the revision's steps stand.
    const isFree = ({ hasBegun, putsBack }: DueWrite): boolean => hasBegun || (putsBack && busy === null);
    let look: Look | null = null;
    try {
      if (source && revisionId !== null && !(await isPlanning(store, name))) {
        const isBehindHook = due.some(({ hasBegun, hook, revisionId: own }) => hook && hasBegun && own !== revisionId);
        look = await lookAt(this.context, this.planQueue, { source, revisionId, fresh, isBehindHook });
      }
    } finally {
      // The look may have taken long enough for a later revision to come, whose hooks must go first.
      const isCurrent = registry.revisionOf(name) === revisionId;
      this.writeQueue.take(fresh.filter((write) => isFree(write) || (isCurrent && look?.cleared.has(write.id))));
    }

    const held = fresh.filter((write) => !this.writeQueue.has(write) && (write.putsBack ? busy : look) !== null);
    const reasonFor = (write: DueWrite): string => (write.putsBack ? busy : null) ?? describeWait(look?.stop, write);
    for (const [message, alike] of groupBy(held, reasonFor)) {
      const ids = alike.filter((write) => write.message !== message).map(({ id }) => id);
      if (ids.length > 0) await store.batched((transaction) => sayWaiting(transaction, ids, message));
    }
    const againAt = Math.min(look?.againAt ?? Infinity, busy === null ? Infinity : Date.now() + AGAIN_MS.wait);
    return { againAt, watched: look?.watched ?? 0, taken: due.length - held.length };
  }

  #report(error: unknown, source?: string): void {
    // The store says once that it is away, and that is enough.
    if (this.signal.aborted || this.context.store.health.problem !== null) return;
    this.context.log.error({ source, err: error }, "A revision's steps could not be followed");
  }
}
