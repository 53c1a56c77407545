import { collectDefaultMetrics, Counter, Gauge, Registry } from "prom-client";
import { promptly } from "../async/pause";
import type { EngineStats } from "../engine/context";
import { FIGHT_TYPES, OUTCOMES, type Overview } from "../model/records";
import { OPEN_STATES } from "../model/states";
import { VERDICTS } from "../plan/types";
import { countFights } from "../store/fights";
import { countOutcomes } from "../store/outcomes";
import type { Reader } from "../store/store";
import { droppedLogLines } from "./log";

export interface Engines {
  clusters(): Promise<Overview["clusters"]>;
  here(cluster: string): { stats(): Promise<EngineStats> } | undefined;
}

const HELP = {
  objects: "Tracked objects, by verdict",
  reconciliations: "Open reconciliations, by state",
  oldest_pending_age_seconds: "Since the oldest pending reconciliation was opened, or 0 with none",
  queue_depth: "Objects waiting to be planned, and approved changes waiting to be written",
  cluster_reachable: "Whether the API server answers, and nothing read from it is stale",
  engine_up: "Whether the cluster's engine runs in this replica, and answered this scrape",
  watches: "Watches on the API server, open or broken",
  fights: "Fights that are on, by type",
  revisions: "Current revisions that change something, by outcome",
  source_errors: "Sources whose last load failed",
};

let ofProcess: Registry | undefined;

/** Prometheus's text format. Labels hold only clusters' names and fixed words, so manifests cannot add a series. */
export async function scrape(reader: Reader, engines: Engines, others: Registry[]): Promise<string> {
  if (!ofProcess) collectDefaultMetrics({ register: (ofProcess = new Registry()) });
  // Made anew each time, so that scrapes that overlap share nothing, and a cluster that has gone leaves nothing.
  const registry = new Registry();
  const registers = [registry];
  const gauge = (name: keyof typeof HELP, ...labels: string[]): Gauge =>
    new Gauge({ name: `driftgate_${name}`, help: HELP[name], labelNames: ["cluster", ...labels], registers });
  const objects = gauge("objects", "verdict");
  const reconciliations = gauge("reconciliations", "state");
  const age = gauge("oldest_pending_age_seconds");
  const depth = gauge("queue_depth", "queue");
  const reachable = gauge("cluster_reachable");
  const up = gauge("engine_up");
  const watches = gauge("watches", "state");
  const fights = gauge("fights", "type");
  const revisions = gauge("revisions", "outcome");
  const sourceErrors = gauge("source_errors");
  const writes = new Counter({
    name: "driftgate_writes_total",
    help: "Outcomes of writes since the engine started",
    labelNames: ["cluster", "outcome"],
    registers,
  });
  new Counter({
    name: "driftgate_log_lines_dropped_total",
    help: "Lines that this replica dropped because its log took no more",
    registers,
  }).inc(droppedLogLines());

  const measured = (await engines.clusters()).map(async ({ name: cluster, problem }) => {
    // Only the replica that runs a cluster's engine reports on it, so that a sum over replicas counts it once.
    const engine = engines.here(cluster);
    up.set({ cluster }, 0);
    if (!engine) return;
    const { verdicts, states, failing } = await countIn(reader, cluster);
    for (const verdict of VERDICTS) objects.set({ cluster, verdict }, countOf(verdicts, verdict));
    for (const state of OPEN_STATES) reconciliations.set({ cluster, state }, countOf(states, state));
    const oldest = states.find(({ key }) => key === "pending")?.oldest;
    age.set({ cluster }, oldest ? Math.max(0, Date.now() - Date.parse(oldest)) / 1000 : 0);
    depth.set({ cluster, queue: "write" }, countOf(states, "approved") + countOf(states, "applying"));
    reachable.set({ cluster }, Number(problem === null));
    sourceErrors.set({ cluster }, failing);
    const outcomes = await countOutcomes(reader, cluster);
    for (const outcome of OUTCOMES) revisions.set({ cluster, outcome }, countOf(outcomes, outcome));
    const fought = await countFights(reader, cluster);
    for (const type of FIGHT_TYPES) fights.set({ cluster, type }, countOf(fought, type));

    const stats = await promptly(engine.stats());
    if (!stats) return;
    up.set({ cluster }, 1);
    depth.set({ cluster, queue: "plan" }, stats.planning);
    for (const [state, count] of Object.entries(stats.watches)) watches.set({ cluster, state }, count);
    for (const [outcome, count] of Object.entries(stats.writes)) writes.inc({ cluster, outcome }, count);
  });
  await Promise.all(measured);
  return Registry.merge([registry, ofProcess, ...others]).metrics();
}

interface Tally {
  key: string;
  /** PostgreSQL's driver gives a count as text. */
  count: number | string | bigint;
}

function countOf(tallies: Tally[], wanted: string): number {
  return Number(tallies.find(({ key }) => key === wanted)?.count ?? 0);
}

async function countIn(
  { db }: Reader,
  cluster: string,
): Promise<{ verdicts: Tally[]; states: (Tally & { oldest: string })[]; failing: number }> {
  const count = db.fn.countAll().as("count");
  const verdicts = db.selectFrom("objects").select(["verdict as key", count]).groupBy("verdict");
  const states = db
    .selectFrom("reconciliations")
    .select(["state as key", count, db.fn.min<string>("created_at").as("oldest")])
    .where("state", "in", OPEN_STATES)
    .groupBy("state");
  const failing = db.selectFrom("sources").select("name").where("last_error", "is not", null);
  return {
    verdicts: await verdicts.where("cluster", "=", cluster).execute(),
    states: await states.where("cluster", "=", cluster).execute(),
    failing: (await failing.where("cluster", "=", cluster).execute()).length,
  };
}

/** Reads a real table, so that a connection to an emptied database does not pass. */
export async function databaseAnswers({ db }: Reader): Promise<boolean> {
  return (await promptly(db.selectFrom("key_checks").select("fingerprint").executeTakeFirst())) !== undefined;
}
