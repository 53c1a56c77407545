"use client";

import { CircleCheck, EyeOff } from "lucide-react";
import Link from "next/link";
import { useMemo, useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { BatchDialog } from "@/components/batch/batch-dialog";
import { Standings } from "@/components/batch/standing";
import { ObservedDrift } from "@/components/inbox/observed-drift";
import { useKeys } from "@/components/keys/use-keys";
import { api } from "@/components/live/api";
import { ShareButton } from "@/components/share/share-button";
import { OriginLine } from "@/components/sources/origin-line";
import { Pins } from "@/components/sources/pins";
import { Steps } from "@/components/steps/steps";
import { Empty } from "@/components/ui/empty";
import { hrefOf } from "@/components/ui/href";
import { Notices } from "@/components/ui/notice";
import { may } from "@/lib/model/may";
import type { DecisionKind, ReconciliationRow } from "@/lib/model/records";
import { whyNot, whyNotFor } from "@/lib/model/why-not";
import { countObjects } from "@/lib/report/count-objects";
import { plural } from "@/lib/text/wording";
import { GroupButtons, RevisionButtons } from "./decide-buttons";
import { Flags } from "./flags";
import { GroupFooter } from "./group-footer";
import { GroupList } from "./group-list";
import { News } from "./news";
import { indexRows, ReadingContext, type Reading } from "./reading";
import { RevisionExports } from "./revision-exports";
import { RevisionSummary, RevisionTitle } from "./revision-summary";
import styles from "./revision.module.css";
import { RollBack } from "./roll-back";
import { SelectBox } from "./select-box";
import { DerivedChanges } from "./derived-changes";
import { Unplanned } from "./unplanned";
import { useRevision } from "./use-revision";
import { useSelection } from "./use-selection";

const DECISIONS: DecisionKind[] = ["approve", "reject", "reopen"];

/** `initialJson` is a Revision, as text: React's serialiser would drop `__proto__`, a legal ConfigMap key. */
export function RevisionReview({ initialJson }: { initialJson: string }): ReactNode {
  const { seen, live, rows, unseen, catchUp } = useRevision(initialJson);
  const selection = useSelection();
  const [batch, setBatch] = useState<{ decision: DecisionKind; rows: ReconciliationRow[] }>();
  const rowsOf = useMemo(() => indexRows(rows), [rows]);
  const all = seen.groups.flatMap(({ reconciliationIds }) => reconciliationIds);
  const selected = all.filter((id) => selection.ids.has(id));
  const scope = rowsOf(selected.length > 0 ? selected : all);
  const identity = useIdentity();
  // What was open when the page was loaded counts too, so that the rows hold still once they are decided.
  const decides = [...seen.reconciliations, ...rows].some((row) =>
    DECISIONS.some((decision) => whyNotFor(identity, decision, row) === null),
  );
  const seesAll = may(identity, "viewer", { source: seen.source, cluster: seen.cluster, namespace: null });
  const seesNone = !seesAll && Object.values(live.counts).every((count) => count === 0);

  function begin(decision: DecisionKind, some: ReconciliationRow[]): void {
    // What is settled needs no mention, but the dialog must say that a superseded plan is left out.
    const relevant = some.filter((row) => whyNot(decision, row) === null || row.state === "superseded");
    setBatch({ decision, rows: relevant.length > 0 ? relevant : some });
  }

  useKeys("Revision", [
    decides && { keys: ["A"], label: "Approve the selection, or everything", run: () => begin("approve", scope) },
    decides && { keys: ["R"], label: "Reject the selection, or everything", run: () => begin("reject", scope) },
    selected.length > 0 && { keys: ["Escape"], label: "Clear the selection", run: selection.clear },
  ]);

  const controls: Reading["controls"] = {
    select: selection.toggle,
    decide: (decision, ids) => begin(decision, rowsOf(ids)),
    checkbox: (ids, label) => <SelectBox selection={selection} ids={ids} label={label} />,
    buttons: (group) => <GroupButtons rows={rowsOf(group.reconciliationIds)} onDecide={begin} />,
  };
  const reading: Reading = {
    rowsOf,
    linkTo: (id, field) => hrefOf(`/reconciliations/${id}`, { field }),
    readPlan: async (id, signal) => (await api("GET /reconciliations/{id}", { params: { id }, signal })).plan,
    controls: decides ? controls : undefined,
    footer: (group) => <GroupFooter rows={rowsOf(group.reconciliationIds)} />,
  };

  return (
    <ReadingContext value={reading}>
      <div className={styles.top}>
        <div className={styles.title}>
          <RevisionTitle
            source={
              <Link href={`/sources/${seen.source}`} prefetch={false}>
                {seen.source}
              </Link>
            }
          />
          <ShareButton subject={{ revisionId: seen.id }} place={{ cluster: seen.cluster, source: seen.source }} />
          <RevisionExports id={seen.id} />
          <RollBack revision={live} />
        </div>
        {rows.length > 0 && <RevisionButtons rows={scope} selected={selected.length > 0} onDecide={begin} />}
      </div>
      <RevisionSummary
        revision={{ ...seen, counts: live.counts, reconciliations: rows }}
        from={<OriginLine origin={seen.origin} by={seen.createdBy} />}
      />
      <Steps revision={live} />
      <div className={styles.notices}>
        <Notices>
          <Pins origin={seen.origin} />
          <News live={live} unseen={unseen} onCatchUp={catchUp} />
          <Flags flags={live.flags} />
          <Unplanned revision={live} />
          {live.current && "renderer" in live.origin && ["flux", "argocd"].includes(live.origin.renderer) && (
            <DerivedChanges source={live.source} />
          )}
          {live.current && <ObservedDrift source={live.source} />}
        </Notices>
      </div>
      {rows.length > 0 ? (
        <>
          <div className={styles.bar}>
            <label>
              {decides && <SelectBox selection={selection} ids={all} label="Select all" />}
              {plural(countObjects(rows), "object")} in {plural(seen.groups.length, "row")}, the riskiest first
            </label>
            <p role="status">
              <Standings rows={rows} />
            </p>
          </div>
          <GroupList groups={seen.groups} />
        </>
      ) : seesNone ? (
        <Empty icon={EyeOff} title="None that you may see">
          Your role covers only some namespaces, and this revision has no object in them.
        </Empty>
      ) : (
        <Empty icon={CircleCheck} title="This revision has nothing to approve">
          <Link href={hrefOf("/objects", { source: seen.source })} prefetch={false}>
            See the objects of {seen.source}
          </Link>
        </Empty>
      )}
      {batch && <BatchDialog {...batch} onDecided={selection.clear} onClose={() => setBatch(undefined)} />}
    </ReadingContext>
  );
}
