import type { SelectQueryBuilder } from "kysely";
import {
  OWN_SOURCES,
  type DeployerOrOwn,
  type Drift,
  type Summary,
  type SummaryQuery,
  type Tally,
} from "../model/records";
import { standingOf } from "../model/standing";
import type { Tables } from "./db/tables";
import { plotDrift } from "./drift-plot";
import { driftOf, type DriftRow } from "./drifts";
import { countOpenStates } from "./facets";
import type { Reader } from "./store";

/** The length of each short list. */
const FEW = 5;

/** All that the Overview page shows. It reads no plan or manifest, and its queries do not grow in number. */
export async function summarise(reader: Reader, { span }: SummaryQuery, now: number = Date.now()): Promise<Summary> {
  return {
    ...(await tallyObjects(reader)),
    drift: await openDrift(reader),
    plot: await plotDrift(reader, now, span),
    review: await awaitingReview(reader),
  };
}

async function tallyObjects({ db }: Reader): Promise<Omit<Summary, "drift" | "plot" | "review">> {
  const sources = await db.selectFrom("sources").select(["name", "deployer", "last_error"]).execute();
  const counts = db
    .selectFrom("objects")
    .select(["source", "verdict", "namespace", db.fn.countAll().as("count")])
    .groupBy(["source", "verdict", "namespace"]);
  const all = await counts.execute();
  const weak = await counts.where("evidence", "=", "managed-fields").where("verdict", "=", "in-sync").execute();

  const deployerOf = new Map(sources.map(({ name, deployer }) => [name, deployer]));
  const objects = emptyTally();
  const deployers = new Map<DeployerOrOwn, Tally>();
  const namespaces = new Map<string, Tally>();
  const add = ({ source, namespace, count }: (typeof all)[number], figure: keyof Tally | undefined): void => {
    if (!figure) return;
    const deployer = deployerOf.get(source) ?? OWN_SOURCES;
    for (const tally of [objects, tallyAt(deployers, deployer), tallyAt(namespaces, namespace)])
      tally[figure] += Number(count);
  };
  for (const row of all) add(row, standingOf(row.verdict));
  for (const row of weak) add(row, "byOwnership");

  return {
    sources: { total: sources.length, failing: sources.filter(({ last_error }) => last_error !== null).length },
    objects,
    deployers: worstFirst(deployers).map(([deployer, tally]) => ({ deployer, ...tally })),
    namespaces: worstFirst(namespaces).map(([namespace, tally]) => ({ namespace: namespace || null, ...tally })),
  };
}

function emptyTally(): Tally {
  return { inSync: 0, byOwnership: 0, outOfSync: 0, unclear: 0 };
}

function tallyAt<Key>(tallies: Map<Key, Tally>, key: Key): Tally {
  const tally = tallies.get(key) ?? emptyTally();
  tallies.set(key, tally);
  return tally;
}

function worstFirst<Key extends string>(tallies: Map<Key, Tally>): [Key, Tally][] {
  return [...tallies].sort(
    ([name, a], [other, b]) =>
      b.outOfSync - a.outOfSync || b.unclear - a.unclear || b.inSync - a.inSync || (name < other ? -1 : 1),
  );
}

async function openDrift({ db }: Reader): Promise<Summary["drift"]> {
  const open = db.selectFrom("drifts").where("ended_at", "is", null);
  const extent = [db.fn.countAll().as("fields"), db.fn.count("object_id").distinct().as("objects")] as const;
  const total = await open.select(extent).executeTakeFirstOrThrow();
  const writers = await open
    .select(["manager", ...extent])
    .groupBy("manager")
    .orderBy("fields", "desc")
    .orderBy("manager", (order) => order.asc().nullsLast())
    .limit(FEW)
    .execute();

  return {
    ...{ fields: Number(total.fields), objects: Number(total.objects) },
    oldest: await firstOfEachObject(open.selectAll().orderBy("id")),
    riskiest: await firstOfEachObject(
      open.selectAll().where("gravity", ">", 0).orderBy("gravity", "desc").orderBy("id", "desc"),
    ),
    writers: writers.map(({ manager, fields, objects }) => ({
      manager,
      fields: Number(fields),
      objects: Number(objects),
    })),
  };
}

/** So that one object with many fields does not fill a list. Each read walks an index from one end. */
async function firstOfEachObject(ordered: SelectQueryBuilder<Tables, "drifts", DriftRow>): Promise<Drift[]> {
  const found: Drift[] = [];
  let rest = ordered.limit(1);
  while (found.length < FEW) {
    const row = await rest.executeTakeFirst();
    if (!row) break;
    found.push(driftOf(row));
    rest = rest.where("object_id", "<>", row.object_id);
  }
  return found;
}

async function awaitingReview(reader: Reader): Promise<Summary["review"]> {
  const { db } = reader;
  const { pending, failed } = await countOpenStates(reader);
  const sources = await db
    .selectFrom("reconciliations")
    .select(["source", db.fn.countAll().as("count"), db.fn.min("created_at").as("since")])
    .where("state", "=", "pending")
    .groupBy("source")
    .orderBy("count", "desc")
    .orderBy("since")
    .orderBy("source")
    .limit(FEW)
    .execute();
  return {
    pending,
    failed,
    sources: sources.map(({ source, count, since }) => ({ source, pending: Number(count), since })),
  };
}
