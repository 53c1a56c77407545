"use client";

import { useQueryClient } from "@tanstack/react-query";
import Link from "next/link";
import { useMemo, type ReactNode } from "react";
import { api } from "@/components/live/api";
import { PlanView } from "@/components/plan/plan-view";
import { Flags } from "@/components/revision/flags";
import { GroupList } from "@/components/revision/group-list";
import { indexRows, ReadingContext, type Reading } from "@/components/revision/reading";
import { Consequences } from "@/components/revision/revision-summary";
import styles from "@/components/revision/revision.module.css";
import { VERDICT_LOOKS } from "@/components/ui/badge";
import { hrefOf } from "@/components/ui/href";
import { Notice, Notices } from "@/components/ui/notice";
import { ShowMore, useShown } from "@/components/ui/show-more";
import { describeRef } from "@/lib/manifest/identity";
import { parseJson } from "@/lib/manifest/json-text";
import type { SourcePreview } from "@/lib/model/records";
import { VERDICTS, type Plan } from "@/lib/plan/types";
import { countsOfChange, ownPart } from "@/lib/report/causes";
import { isChange } from "@/lib/report/trial";
import { listOf } from "@/lib/text/wording";
import { FoldedDrift } from "./folded-drift";
import own from "./preview.module.css";

type Listed = Omit<SourcePreview["objects"][number], "plan"> & { plan?: Plan };
type Shown = Omit<SourcePreview, "objects"> & { objects: Listed[] };

/** A preview's groups, or the one object that comes with its plan. */
export function Preview({ json }: { json: string }): ReactNode {
  const preview = useMemo(() => parseJson(json) as unknown as Shown, [json]);
  const { id, source, cluster, ref, objects, impacts, createdBy, expiresAt } = preview;
  const counts = countsOfChange(preview);
  const folded = objects.filter(({ cause }) => cause === "drift");
  const open = objects.find(({ plan }) => plan);
  return (
    <>
      <div className={styles.top}>
        <div className={styles.title}>
          <h1>
            <span>Preview of</span> {open ? describeRef(open) : source}
          </h1>
        </div>
      </div>
      <div className={styles.summary}>
        <p className={styles.facts}>
          {ref && (
            <>
              Merging <b>{ref.name}</b> ({ref.commit.slice(0, 7)}) into <b>{ref.base.name}</b> (
              {ref.base.commit.slice(0, 7)}) ·{" "}
            </>
          )}
          Cluster <b>{cluster}</b> · made by {createdBy} · expires on {expiresAt.slice(0, 10)}
        </p>
        {!open && <Consequences counts={VERDICTS.map((verdict) => [verdict, counts[verdict]])} impacts={impacts} />}
      </div>
      <div className={styles.notices}>
        <Notices>
          <Notice
            tone="blue"
            title="This is a preview, and cannot be approved."
            action={open && <Link href={`/previews/${id}`}>All changes</Link>}
          >
            It does not follow later changes to the cluster.
          </Notice>
          {open?.plan && <Causes cause={open.cause} plan={open.plan} />}
          {!open && <Flags flags={preview.flags} />}
          {!open && <Unchanging preview={preview} />}
        </Notices>
      </div>
      {open?.plan ? <PlanView plan={open.plan} /> : <Changes preview={preview} />}
      {folded.length === objects.length && !open && <p className={own.nothing}>This change alters no object.</p>}
      {!open && <FoldedDrift id={id} objects={folded} />}
    </>
  );
}

/** An object's whole plan is shown, so this says which part of it is not the change's. */
function Causes({ cause, plan }: Pick<Listed, "cause"> & { plan: Plan }): ReactNode {
  if (cause === "drift")
    return (
      <Notice tone="amber" title="Not from this change.">
        The object differs without it too.
      </Notice>
    );
  const paths = plan.fields.filter((field) => field.cause === "drift").map(({ path }) => path);
  if (paths.length === 0) return null;
  return (
    <Notice tone="amber" title="It also overwrites what differed before:">
      {listOf(paths, 6)}
    </Notice>
  );
}

/** Objects that are neither in sync nor changed, the faulty first. */
function Unchanging({ preview: { id, objects } }: { preview: Shown }): ReactNode {
  const isFaulty = ({ verdict }: Listed): boolean => verdict === "invalid" || verdict === "unknown";
  const others = objects.filter(({ verdict, cause }) => !isChange(verdict) && cause !== "drift");
  const [shown, more] = useShown([...others.filter(isFaulty), ...others.filter((one) => !isFaulty(one))], 5);
  return (
    <>
      {shown.map((object) => {
        const { label, icon } = VERDICT_LOOKS[object.verdict];
        return (
          <Notice
            key={object.id}
            tone={isFaulty(object) ? "red" : "amber"}
            icon={icon}
            title={object.verdict === "orphaned" ? "Removed" : label}
          >
            <Link href={hrefOf(`/previews/${id}`, { object: object.id })} prefetch={false}>
              {describeRef(object)}
            </Link>
            : {object.summary}
          </Notice>
        );
      })}
      <ShowMore {...more} what="objects" />
    </>
  );
}

function Changes({ preview: { id, objects, groups } }: { preview: Shown }): ReactNode {
  const queries = useQueryClient();
  const reading: Reading = {
    rowsOf: indexRows(objects.map((object) => ({ id: object.id, object, state: null, checkedAt: null }))),
    linkTo: (object, field) => hrefOf(`/previews/${id}`, { object, field }),
    async readPlan(objectId) {
      const whole = await queries.query({
        staleTime: "static",
        queryKey: ["preview", id],
        queryFn: () => api("GET /previews/{id}", { params: { id } }),
      });
      const object = whole.objects.find((one) => one.id === objectId);
      if (!object) throw new Error("The preview has no such object.");
      return ownPart(object.plan);
    },
  };
  return (
    <ReadingContext value={reading}>
      <GroupList groups={groups} />
    </ReadingContext>
  );
}
