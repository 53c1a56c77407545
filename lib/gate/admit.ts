import { setImmediate } from "node:timers/promises";
import type { Logger } from "pino";
import { absentCluster } from "../cluster/absent";
import type { Cluster, ClusterLink } from "../cluster/cluster";
import type { Fights } from "../fights/sighting";
import { NEVER_RECREATED } from "../kinds/recreation";
import { describeRef, groupKindOf, refOf } from "../manifest/identity";
import { printJson } from "../manifest/json-text";
import { isSecret } from "../manifest/secret";
import type { GateSettings } from "../model/records";
import { compareWrite, generatedName, stableRefOf, subjectOf, type GatedWrite } from "../plan";
import type { TakenAlong } from "../plan/types";
import { isWatchedInside } from "../review/enforce";
import { expiryOf } from "../rules/rule";
import { allRules } from "../sources/rules";
import { closeHeld, findHeld, type Lane } from "../store/gated";
import { findSource, type StoredSource } from "../store/sources";
import type { Reader, Store } from "../store/store";
import { ADMITTED, type Admission, type AdmissionAnswer, type AdmissionRequest } from "./admission-review";
import { Attempt } from "./attempt";
import { isCleanUp, isOwnWrite } from "./exemptions";
import { hold, laneHasRoom, requesterMayBeRecorded } from "./hold";
import { isGatedRequester, writeIn } from "./read-request";
import { confirmBy, confirmCreate } from "./settle";
import { Surroundings } from "./surroundings";

interface Parts {
  store: Store;
  clusters: readonly ClusterLink[];
  fights: Fights;
  log: Logger;
  /** Where the links in refusals lead. */
  origin: string;
}

type Gate = StoredSource & GateSettings;

const UNREVIEWED = "Admitted without review, since its gate only observes.";

/** Each replica has a connection of its own to a cluster, from its first request on, and never writes through it. */
export function createAdmission({
  store,
  clusters,
  fights,
  log,
  origin,
}: Parts): Admission & { close(): Promise<void> } {
  const connections = new Map<string, { cluster: Cluster; around: Surroundings }>();
  const recording = new Set<Promise<void>>();

  function surroundingsOf({ cluster: name }: Gate): Surroundings {
    let connection = connections.get(name);
    if (!connection) {
      const cluster = (clusters.find((link) => link.name === name) ?? absentCluster(name)).connect(() => false);
      connection = { cluster, around: new Surroundings(cluster) };
      connections.set(name, connection);
    }
    return connection.around;
  }

  /** Null if there is nothing to hold or record. */
  async function attemptOf(gate: Gate, request: AdmissionRequest, write: GatedWrite): Promise<Attempt | null> {
    const [around, ref, { userInfo }] = [surroundingsOf(gate), stableRefOf(write), request];
    const lane = { source: gate.name, cluster: gate.cluster, ref, requester: userInfo.username };
    const rules = allRules(gate).filter((rule) => expiryOf(rule) > Date.now());
    const basis = store.vault.hash(printJson([gate.mode, rules]));
    if (gate.mode === "observe" && !(await hasRoomToRecord(store, lane, basis))) return null;

    const blind = write.verb === "update" && isSecret(write.before) && !(await around.mayReadSecret(userInfo, ref));
    const seen = blind ? { ...write, blind } : write;
    const compared = compareWrite(seen, await around.shapeOf(ref), rules);
    if (!compared || (await isCleanUp(around, lane.requester, write, compared))) return null;
    return new Attempt(lane, seen, compared, basis, store.vault);
  }

  async function decide(gate: Gate, request: AdmissionRequest, write: GatedWrite): Promise<AdmissionAnswer> {
    if (gate.mode === "observe") {
      // SQLite's reads are synchronous, so anything sooner would delay the answer.
      const recorded: Promise<void> = setImmediate()
        .then(() => attemptOf(gate, request, write))
        .then((attempt) => (attempt ? record(store, attempt) : undefined))
        .catch((err: unknown) => log.error({ source: gate.name, err }, "An admitted write could not be recorded"))
        .finally(() => recording.delete(recorded));
      recording.add(recorded);
      return ADMITTED;
    }
    const attempt = await attemptOf(gate, request, write);
    if (!attempt) return ADMITTED;
    if (write.verb === "create") {
      const [around, { lane }] = [surroundingsOf(gate), attempt];
      await confirmCreate(store, lane, around);
      const isRetry = (await findHeld(store, { lane })).some(({ state }) => state !== "applying");
      // Admission comes before the check that a name is free, and controllers rely on hearing that it is not.
      if (generatedName(write.after) === null && (await around.exists(lane.ref, isRetry)))
        return {
          allowed: false,
          code: 409,
          reason: "AlreadyExists",
          message: `${describeRef(lane.ref)} already exists.`,
        };
    }
    const seesAll = gate.requesters === undefined;
    return hold({ store, origin, seesAll, takenAlong: () => takenAlongBy(gate, write) }, attempt);
  }

  async function takenAlongBy(gate: Gate, write: GatedWrite): Promise<TakenAlong[] | undefined> {
    if (write.verb !== "delete") return undefined;
    if (write.propagation === "Orphan" && !(groupKindOf(write.before) in NEVER_RECREATED)) return undefined;
    const place = { cluster: gate.cluster, source: gate.name, ...stableRefOf(write) };
    return (await isWatchedInside(store, place)) ? surroundingsOf(gate).takenAlong(write.before) : undefined;
  }

  return {
    async admit(name, request) {
      const gate = await findSource(store, name);
      if (gate?.type !== "gate")
        return {
          allowed: true,
          warnings: [`Driftgate has no gate named ${name}, so its webhook configuration can go.`],
        };
      const around = surroundingsOf(gate);
      const write = await writeIn(request, gate, around);
      if (!write) return ADMITTED;
      if (write.before && gate.mode === "hold") await confirmBy(store, name, write.before);
      if (!isGatedRequester(gate, request)) return ADMITTED;
      if (await isOwnWrite({ reader: store, cluster: gate.cluster, around }, request, write)) return ADMITTED;

      const answer = await decide(gate, request, write);
      if (answer.allowed && write.verb === "update") {
        const { before, after } = write;
        const place = { source: name, cluster: gate.cluster, ref: refOf(subjectOf(write)) };
        fights.saw({ ...place, writer: request.userInfo.username, at: Date.now(), before, after, via: "gate" });
      }
      return answer;
    },
    async close() {
      for (const { cluster } of connections.values()) cluster.close();
      await Promise.all(recording);
    },
  };
}

async function hasRoomToRecord(reader: Reader, lane: Lane, basis: string): Promise<boolean> {
  return (await laneHasRoom(reader, lane, basis, "observe")) && requesterMayBeRecorded(reader, lane);
}

/** Keeps an admitted write as a closed reconciliation, which the history lists and which holds its diff. */
export function record(store: Store, attempt: Attempt): Promise<void> {
  const { lane, basis } = attempt;
  return store.batched(async (transaction) => {
    // A write that was admitted while the gate still held may not be settled yet.
    if ((await findHeld(transaction, { lane })).length > 0 || !(await hasRoomToRecord(transaction, lane, basis)))
      return;
    await closeHeld(transaction, await attempt.open(transaction), "observe", UNREVIEWED);
  });
}
