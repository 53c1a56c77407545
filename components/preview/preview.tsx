"use client";

import Link from "next/link";
import { useMemo, type ReactNode } from "react";
import { PlanView } from "@/components/plan/plan-view";
import lines from "@/components/revision/lines.module.css";
import { Flag } from "@/components/revision/edit-lines";
import { Move } from "@/components/revision/move";
import { VerdictBadge } from "@/components/ui/badge";
import { Notice } from "@/components/ui/notice";
import { ShowMore, useShown } from "@/components/ui/show-more";
import type { SourcePreview } from "@/lib/api/contract";
import { describeRef } from "@/lib/manifest/identity";
import { parseJson } from "@/lib/manifest/json-text";
import type { Plan } from "@/lib/plan/plan";
import type { Group } from "@/lib/report/group-schemas";
import { isChange, tallyOf } from "@/lib/report/trial";
import styles from "./preview.module.css";

type Listed = Omit<SourcePreview["objects"][number], "plan"> & { plan?: Plan };
type Shown = Omit<SourcePreview, "objects"> & { objects: Listed[] };

/** A preview's groups, or the one object that comes with its plan. */
export function Preview({ json }: { json: string }): ReactNode {
  const preview = useMemo(() => parseJson(json) as unknown as Shown, [json]);
  const { id, source, cluster, counts, objects, impacts, createdBy, expiresAt } = preview;
  const open = objects.find(({ plan }) => plan);
  return (
    <>
      <div className={styles.top}>
        <h1>{open ? describeRef(open) : `Preview of ${source}`}</h1>
        <Notice
          tone="blue"
          title="This is a preview, and cannot be approved."
          action={open && <Link href={`/previews/${id}`}>All changes</Link>}
        >
          {createdBy} made it against the cluster {cluster}. It expires on {expiresAt.slice(0, 10)}.
        </Notice>
        {!open && <p>{[tallyOf(counts), ...impacts.map(({ message }) => message)].join(" · ")}</p>}
      </div>
      {open?.plan ? <PlanView plan={open.plan} /> : <Rows preview={preview} />}
    </>
  );
}

function Rows({ preview }: { preview: Shown }): ReactNode {
  const byId = new Map(preview.objects.map((object) => [object.id, object]));
  const [groups, moreGroups] = useShown(preview.groups, 50);
  const [others, moreOthers] = useShown(
    preview.objects.filter(({ verdict }) => !isChange(verdict)),
    20,
  );
  return (
    <>
      {others.map((object) => (
        <article key={object.id} className={styles.row}>
          <h2>
            <ObjectLink object={object} /> <VerdictBadge verdict={object.verdict} />
          </h2>
          <p>{object.summary}</p>
        </article>
      ))}
      <ShowMore {...moreOthers} what="objects" />
      {groups.map((group) => (
        <Row
          key={group.reconciliationIds[0]}
          group={group}
          members={group.reconciliationIds.flatMap((id) => byId.get(id) ?? [])}
        />
      ))}
      <ShowMore {...moreGroups} what="changes" />
    </>
  );
}

function Row({ group, members }: { group: Group; members: Listed[] }): ReactNode {
  const [shown, more] = useShown(members, 10);
  return (
    <article className={styles.row}>
      <h2>
        {group.title} <VerdictBadge verdict={group.verdict} />
      </h2>
      {[...group.impacts.map(({ message }) => message), ...group.warnings].map((message, index) => (
        <Notice key={index} tone={group.risk === "danger" ? "red" : "amber"}>
          {message}
        </Notice>
      ))}
      <ul className={lines.lines}>
        {group.lines.map(({ paths, morePaths, from, to, class: fieldClass }, index) => (
          <li key={index}>
            <span className={lines.paths}>
              <code>{paths.join(", ")}</code> {morePaths > 0 && `and ${morePaths} more`}
            </span>
            <span>
              <Move path={paths[0]} from={from} to={to} /> <Flag fieldClass={fieldClass} />
            </span>
          </li>
        ))}
      </ul>
      {group.caveat && <p>{group.caveat}</p>}
      <div className={styles.names}>
        {shown.map((object) => (
          <ObjectLink key={object.id} object={object} />
        ))}
      </div>
      <ShowMore {...more} what="objects" />
    </article>
  );
}

function ObjectLink({ object }: { object: Listed }): ReactNode {
  return (
    <Link href={`?object=${object.id}`} prefetch={false}>
      {describeRef(object)}
    </Link>
  );
}
