import { isPerson, roleOf } from "../kinds/managers";
import { groupBy } from "../manifest/group-by";
import { nameOfWriter } from "../model/name-of-writer";
import type { Fight, FightQuery, FightWriter, Page } from "../model/records";
import { objectsAt, placeOf, shownFights } from "../store/fights";
import { keyAfter, pageOf, refFrom } from "../store/lists";
import type { Reader } from "../store/store";
import { listOf } from "../text/wording";
import { writersIn, type Finding } from "./course";
import { higherCounts, rateOf } from "./evidence";
import { distinct, isDriftgate, isUnknown } from "./sighting";

/** One source's view of a fight. */
type View = Omit<Awaited<ReturnType<typeof shownFights>>[number], "finding"> & { finding: Finding };

type Unlinked = Omit<Fight, "objectId" | "reconciliationId">;

/** Those that are on come first, newest first. Several sources' views of one fight are listed as one. */
export async function listFights(
  reader: Reader,
  query: FightQuery & { id?: string },
  now = Date.now(),
): Promise<Page<Fight>> {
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

/** What most likely ends this fight. */
export function cureOf({ type, writers, fields }: Pick<Fight, "type" | "writers" | "fields">): Fight["cure"] {
  const others = writers.filter((writer) => !isDriftgate(writer));
  const names = listOf(others.map(nameOfWriter));
  if (type === "no-op") {
    const cause = `${names} probably compares what it wants with the live object, which the API server has filled with defaults, and so always finds a difference.`;
    return { kind: "compare-properly", message: `${cause} It should write only when a field that it sets differs.` };
  }

  const paths = listOf(fields.map(({ path }) => path));
  const them = fields.length === 1 ? "it" : "them";
  if (type === "restless") {
    const cause = `A plan for ${paths} is out of date before anyone can approve it, so Driftgate makes one about once a minute.`;
    return {
      kind: "leave-field",
      message: `${cause} Stop what writes ${them}, take ${them} out of the manifest, or add an ignore rule.`,
    };
  }
  const deployer = others.find((writer) => roleIn(writer) === "ours");
  if (others.length === writers.length) {
    const message = deployer
      ? `Take ${paths} out of the manifest that ${nameOfWriter(deployer)} deploys, or have that tool ignore ${them}.`
      : `${names} each take ${paths} for their own. Set both to want the same, or have one of them leave ${them} alone.`;
    return { kind: "one-writer", message };
  }

  if (deployer) {
    const message = `${nameOfWriter(deployer)} deploys this object too, from a manifest that differs. Deploy it with one tool only, or make the two manifests agree.`;
    return { kind: "one-writer", message };
  }
  const ownValues = fields.flatMap(({ sides }) => sides.filter(({ writer }) => isDriftgate(writer)));
  const keep = `keep the cluster's value with an ignore rule`;
  const leave = (message: string): Fight["cure"] => ({ kind: "leave-field", message });
  if (ownValues.every(({ value }) => value === null))
    return leave(`Driftgate removes what ${names} adds. Add ${paths} to the manifest, or ${keep}.`);
  if (others.every((writer) => isPerson(writer.manager ?? "", roleIn(writer) ?? "hand")))
    return leave(
      `Someone keeps changing this by hand, and may have a reason. Put their value in the manifest, or ${keep}.`,
    );
  const cause = others.every(isUnknown)
    ? `Something keeps removing ${paths}, and a gate on this kind would name it.`
    : fields.every(({ path }) => path === "spec.replicas")
      ? `${names} scales this object, and the manifest sets spec.replicas too.`
      : `${names} manages ${paths}, and the manifest sets ${them} too.`;
  return leave(`${cause} Remove ${them} from the manifest, or ${keep}.`);
}

function roleIn({ manager }: FightWriter): ReturnType<typeof roleOf> {
  return roleOf({ manager: manager ?? "", operation: "Update", subresource: "" }, []);
}
