import PQueue from "p-queue";
import { describeRef, type KubeObject } from "../../manifest/identity";
import type { DueWrite } from "../../store/writes";
import { listHistory } from "../../store/history";
import { shorten } from "../../text/wording";
import type { Context } from "../context";
import { uidOf } from "../queue/situation";

const REASONS: Partial<Record<string, string>> = { create: "Created", recreate: "Recreated", delete: "Deleted" };
const LONGEST_MESSAGE = 1000;
const CONCURRENT_EVENTS = 8;
const LONGEST_HOLD_MS = 30_000;

/** `failed` is for a recreate whose old object was put back. */
type Ending = "applied" | "failed";

interface Written {
  due: DueWrite;
  ending: Ending;
  /** The object's, just after the write. */
  uid: string | undefined;
}

/** Leaves a Kubernetes Event that names the approvers of each write. They are held back so as not to slow a batch. */
export class WriteEvents {
  readonly #sending = new PQueue({ concurrency: CONCURRENT_EVENTS });
  readonly #held: Written[] = [];
  #deadline: NodeJS.Timeout | undefined;

  constructor(private readonly context: Context) {}

  async add(due: DueWrite, ending: Ending): Promise<void> {
    const live = await this.context.registry.get(due.objectId)?.readWatched();
    this.#held.push({ due, ending, uid: live?.kind === "found" ? uidOf(live.object) : undefined });
    this.#deadline ??= setTimeout(() => void this.send(), LONGEST_HOLD_MS).unref();
  }

  /** Resolves once none is left to send. Never rejects: the writes have happened. */
  send(): Promise<void> {
    clearTimeout(this.#deadline);
    this.#deadline = undefined;
    for (const written of this.#held.splice(0)) void this.#sending.add(() => leaveEvent(this.context, written));
    return this.#sending.onIdle();
  }

  /** Gives up those that have not been sent, and says how many they were. */
  drop(): number {
    const { size } = this.#sending;
    this.#sending.clear();
    return size + this.#held.splice(0).length;
  }
}

async function leaveEvent(context: Context, written: Written): Promise<void> {
  const { cluster, log } = context;
  const { due } = written;
  let reason;
  try {
    const answer = await cluster.create(await eventOf(context, written), { dryRun: false });
    if (answer.kind === "accepted") return;
    reason = answer.kind === "refused" ? answer.message : answer.doubt.message;
  } catch (error) {
    reason = String(error);
  }
  log.warn({ object: describeRef(due.ref), reconciliation: due.id, reason }, "The write's Event could not be recorded");
}

async function eventOf({ store }: Context, { due: { id, ref }, ending, uid }: Written): Promise<KubeObject> {
  const [entry] = (await listHistory(store, { reconciliation: id, type: [ending], limit: 1 })).items;
  if (!entry) throw new Error("The write is not in the audit log.");
  const { apiVersion, kind, namespace, name } = ref;
  const isApplied = ending === "applied";
  const reason = isApplied ? (REASONS[entry.verdict ?? ""] ?? "Updated") : "Restored";
  return {
    apiVersion: "v1",
    kind: "Event",
    metadata: {
      // A reconciliation can fail many times.
      name: `driftgate.${isApplied ? id : entry.id}`,
      // Kubernetes keeps the events of cluster-scoped objects in `default`.
      namespace: namespace ?? "default",
    },
    // `kubectl describe` finds an object's events by its uid.
    involvedObject: {
      apiVersion,
      kind,
      name,
      ...(namespace !== null && { namespace }),
      ...(uid !== undefined && { uid }),
    },
    type: isApplied ? "Normal" : "Warning",
    reason,
    message: shorten(
      `${reason} by Driftgate, approved by ${entry.by ?? "nobody on record"} (reconciliation ${id})`,
      LONGEST_MESSAGE,
    ),
    source: { component: "driftgate" },
    reportingComponent: "driftgate",
    firstTimestamp: entry.at,
    lastTimestamp: entry.at,
    count: 1,
  };
}
