import { OWN_MANAGER } from "../../kinds/managers";
import { overlaps, parsePath } from "../../manifest/field-path";
import { groupBy } from "../../manifest/group-by";
import { groupOf, type KubeObject } from "../../manifest/identity";
import { managerAt } from "../../fights/moves";
import type { DriftEnding } from "../../model/records";
import { isDrift, type Field, type Impact, type Plan, type Verdict } from "../../plan/types";
import { worstImpact } from "../../report/group-changes";
import type { ObjectHead } from "../../store/desired";
import { appendDriftHistory, openDrifts, saveDrifts, type DriftRow, type Ended } from "../../store/drifts";
import { nextId } from "../../store/ids";
import type { Transaction } from "../../store/store";
import { substanceHash } from "./assess";

/** What one plan shows of an object's drift. */
export interface Look {
  head: ObjectHead;
  source: string;
  plan: Plan;
  observed: KubeObject | null;
  /** Driftgate was watching as the live object came to be like this. */
  witnessed: boolean;
  /** The plan follows an approved write. */
  applied: boolean;
}

interface News {
  rows: DriftRow[];
  /** Those that are new, or have another writer now. */
  written: DriftRow[];
  ended: Ended[];
}

/** The path of an object that was deleted. */
const WHOLE = "";
const UNTRACKED: Verdict[] = ["delete", "orphaned", "skipped"];
/** Such a plan may lack fields that still differ. */
const INCONCLUSIVE: Verdict[] = ["unknown", "invalid"];

/** Brings the record of drift into line with these plans, each of another object. With no drift it is one read. */
export async function followDrift(transaction: Transaction, looks: readonly Look[]): Promise<void> {
  if (looks.length === 0) return;
  const rows = await openDrifts(transaction, { objectIds: looks.map(({ head }) => head.id) });
  const open = groupBy(rows, (row) => row.object_id);
  const news = looks
    .filter(({ head, plan }) => open.has(head.id) || plan.fields.some(isDrift))
    .map((look) => newsIn(look, open.get(look.head.id) ?? [], substanceHash(transaction, look.observed)));
  await saveDrifts(
    transaction,
    news.flatMap(({ rows }) => rows),
  );
  await appendDriftHistory(transaction, {
    written: news.flatMap(({ written }) => written),
    ended: news.flatMap(({ ended }) => ended),
  });
}

function newsIn(look: Look, open: DriftRow[], liveHash: string): News {
  const { head, source, plan, witnessed } = look;
  const now = new Date().toISOString();
  const known = new Map(open.map((row) => [row.path, row]));
  const rows: DriftRow[] = [];
  const written: DriftRow[] = [];

  for (const [path, field] of differingIn(plan)) {
    const before = known.get(path);
    // Drift lasts for as long as the field differs, even if its manifest moves meanwhile.
    if (!before && !isDrift(field)) continue;
    known.delete(path);
    const worst = worstImpact(plan.impacts.filter((impact) => bearsOn(impact, path)));
    const row: DriftRow = {
      ...(before ?? {
        ...{ id: nextId(), object_id: head.id, source, cluster: head.cluster, path },
        ...{ api_group: groupOf(head.ref.apiVersion), api_version: head.ref.apiVersion, kind: head.ref.kind },
        ...{ namespace: head.ref.namespace ?? "", name: head.ref.name },
        ...{ first_seen_at: now, began_unseen: witnessed ? 0 : 1, ended_at: null, ending: null, ended_by: null },
      }),
      ...{ manager: field.manager ?? null, impact: worst?.kind ?? null, gravity: worst?.gravity ?? 0 },
      ...{ manifest_hash: head.hash, live_hash: liveHash },
    };
    rows.push(row);
    if (before?.manager !== row.manager) written.push({ ...row, began_unseen: witnessed ? 0 : 1 });
  }

  const over = INCONCLUSIVE.includes(plan.verdict) ? [] : [...known.values()];
  const ended = over.map((row) => ({ ...row, ended_at: now, ...endOf(row, look, liveHash) }));
  return { rows: [...rows, ...ended], written, ended };
}

/** By path. A missing object is one difference, whatever fields it had. */
function differingIn({ verdict, fields }: Plan): Map<string, Field> {
  const triggering = fields.filter(({ triggers }) => triggers);
  if (verdict !== "create") return new Map(triggering.map((field) => [field.path, field]));
  return new Map([[WHOLE, triggering.find(isDrift) ?? { path: WHOLE, class: "added", triggers: true, reason: "" }]]);
}

function bearsOn({ paths }: Impact, path: string): boolean {
  if (path === WHOLE || paths.length === 0 || paths.includes(path)) return true;
  const steps = parsePath(path);
  return paths.some((other) => overlaps(parsePath(other), steps));
}

/** Goes by which side has moved since the field last differed, so it holds across a restart too. */
function endOf(
  row: DriftRow,
  { head, plan, observed, applied }: Look,
  liveHash: string,
): { ending: DriftEnding; ended_by: string | null } {
  const plainly = (ending: DriftEnding): ReturnType<typeof endOf> => ({ ending, ended_by: null });
  if (applied) return plainly("applied");
  if (UNTRACKED.includes(plan.verdict)) return plainly("untracked");
  if (!observed) return plainly("deleted");
  const isReleased = row.manifest_hash !== head.hash;
  if (row.live_hash === liveHash) return plainly(isReleased ? "adopted" : "excused");
  const manager = managerAt(observed, row.path === WHOLE ? [] : parsePath(row.path));
  // A write that was cut short by a crash is seen here before it is recovered.
  if (manager === OWN_MANAGER) return plainly("applied");
  return { ending: isReleased ? "replaced" : "undone", ended_by: manager };
}
