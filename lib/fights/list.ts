import type { Fight, FightQuery, Page } from "../api/contract";
import { groupBy } from "../manifest/group-by";
import { refFrom } from "../store/address";
import { objectsAt, placeOf, shownFights } from "../store/fights";
import { keyAfter, pageOf } from "../store/paging";
import type { Reader } from "../store/store";
import type { Finding } from "./course";
import { cureOf } from "./cure";
import { writersIn } from "./detect";
import { higherCounts, rateOf } from "./rate";
import { distinct, isDriftgate } from "./writer";

/** One source's view of a fight. */
type View = Omit<Awaited<ReturnType<typeof shownFights>>[number], "finding"> & { finding: Finding };

/** Those that are on come first, newest first. Several sources' views of one fight are listed as one. */
export async function listFights(reader: Reader, query: FightQuery, now = Date.now()): Promise<Page<Fight>> {
  const after = keyAfter(query);
  const rows = await shownFights(reader, query);
  const byFight = groupBy(
    rows.map((row): View => ({ ...row, finding: JSON.parse(row.finding) as Finding })),
    (view) => view.fight,
  );

  const fights = [...byFight.values()].flatMap((all) => {
    const state = all.some((view) => view.state === "on") ? "on" : "over";
    const views = all.filter((view) => view.state === state).sort((a, b) => b.finding.lastAt - a.finding.lastAt);
    const [first] = views;
    if (!first || (query.state ?? state) !== state) return [];
    const since = Math.min(...views.map(({ finding }) => finding.since));
    const key = `${state} ${String(Number.MAX_SAFE_INTEGER - since)} ${first.fight}`;
    return key > after ? [{ key, first, views }] : [];
  });
  const page = pageOf(
    fights.sort((a, b) => (a.key < b.key ? -1 : 1)),
    query,
    ({ key }) => key,
    ({ first, views }) => fightOf(first, views, now),
  );
  const items = [];
  for (const fight of page.items) items.push(await withLinks(reader, fight));
  return { ...page, items };
}

type Unlinked = Omit<Fight, "objectId" | "reconciliationId">;

function fightOf(first: View, views: View[], now: number): Unlinked {
  const findings = views.map(({ finding }) => finding);
  const time = (pick: (...times: number[]) => number, name: "since" | "lastAt" | "endsAt"): number =>
    pick(...findings.map((finding) => finding[name]));
  const contests = findings.flatMap((finding) => finding.contests);
  const paths = [...new Set(contests.map(({ path }) => path))].filter((path) => path !== "").sort();
  const facts = {
    type: first.type,
    writers: inOrder(distinct(writersIn(contests)), (writer) => writer),
    fields: paths.map((path) => {
      const sides = contests.filter((contest) => contest.path === path).flatMap((contest) => contest.sides);
      const merged = distinct(writersIn([{ sides }])).map((writer) => ({
        writer,
        value: sides.find((side) => distinct([writer, side.writer]).length === 1)?.value ?? null,
      }));
      return { path, sides: inOrder(merged, ({ writer }) => writer) };
    }),
  };
  const isOn = first.state === "on";
  const end = new Date(time(Math.max, "endsAt")).toISOString();
  return {
    id: first.fight,
    cluster: first.cluster,
    ...refFrom(first),
    sources: [...new Set(views.map(({ source }) => source))].sort(),
    ...facts,
    startedAt: new Date(time(Math.min, "since")).toISOString(),
    lastAt: new Date(time(Math.max, "lastAt")).toISOString(),
    endedAt: isOn ? null : end,
    endsAt: isOn ? end : null,
    rate: rateOf(findings.map(({ counts }) => counts).reduce(higherCounts), isOn ? now : Date.parse(end)),
    cure: cureOf(facts),
  };
}

/** Driftgate first and then by name, so that the sides do not swap places as the fight goes on. */
function inOrder<Item>(items: Item[], writerOf: (item: Item) => Fight["writers"][number]): Item[] {
  const keyOf = (item: Item): string => {
    const writer = writerOf(item);
    return isDriftgate(writer) ? "" : ` ${writer.manager ?? ""} ${writer.user ?? ""}`;
  };
  return items.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}

async function withLinks(reader: Reader, fight: Unlinked): Promise<Fight> {
  const [object] = await objectsAt(reader, placeOf(fight.cluster, fight));
  return { ...fight, objectId: object?.id ?? null, reconciliationId: object?.reconciliationId ?? null };
}
