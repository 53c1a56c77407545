import { History } from "lucide-react";
import type { ReactNode } from "react";
import { Standings } from "@/components/batch/standing";
import { api } from "@/components/live/api";
import { Flags } from "@/components/revision/flags";
import { GroupList } from "@/components/revision/group-list";
import { indexRows, ReadingContext, type Reading } from "@/components/revision/reading";
import { RevisionSummary, RevisionTitle } from "@/components/revision/revision-summary";
import styles from "@/components/revision/revision.module.css";
import { Unplanned } from "@/components/revision/unplanned";
import { hrefOf } from "@/components/ui/href";
import { Notice, Notices } from "@/components/ui/notice";
import type { SharedRevision } from "@/lib/model/records";
import { countObjects } from "@/lib/report/count-objects";
import { plural } from "@/lib/text/wording";

export function SharedRevisionView({ token, revision }: { token: string; revision: SharedRevision }): ReactNode {
  const { source, current, groups, reconciliations } = revision;
  const reading: Reading = {
    rowsOf: indexRows(reconciliations),
    linkTo: (reconciliation, field) => hrefOf(`/share/${token}`, { reconciliation, field }),
    readPlan: async (id, signal) =>
      (await api("GET /shared/{token}/reconciliations/{id}", { params: { token, id }, signal })).plan,
  };
  return (
    <ReadingContext value={reading}>
      <div className={styles.top}>
        <div className={styles.title}>
          <RevisionTitle source={source} />
        </div>
      </div>
      <RevisionSummary revision={revision} />
      <div className={styles.notices}>
        <Notices>
          {!current && (
            <Notice tone="amber" icon={History} title="This is no longer its source's current revision.">
              This link shows only this one.
            </Notice>
          )}
          <Flags flags={revision.flags} />
          <Unplanned revision={revision} />
        </Notices>
      </div>
      <div className={styles.bar}>
        {plural(countObjects(reconciliations), "object")} in {plural(groups.length, "row")}, the riskiest first
        <p role="status">
          <Standings rows={reconciliations} />
        </p>
      </div>
      <GroupList groups={groups} />
    </ReadingContext>
  );
}
