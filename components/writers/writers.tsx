"use client";

import { PenLine } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { WithinRoles } from "@/components/access/within-roles";
import { ListPage } from "@/components/list/list-page";
import { Value } from "@/components/plan/value";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { Notice } from "@/components/ui/notice";
import { describeRef } from "@/lib/manifest/identity";
import type { Writer, WriterList } from "@/lib/model/records";
import { plural } from "@/lib/text/wording";
import { titleOfFailure } from "../ui/failure";
import { useMarking, useWriters } from "./use-writers";
import styles from "./writers.module.css";

const MEANINGS = {
  new: "New. What it adds stays.",
  expected: "Expected. What it adds stays.",
  person: "A person. What it adds is drift.",
};
const ACTIONS = [
  ["expected", "It is expected"],
  ["person", "It is a person"],
  ["new", "Remove the mark"],
] as const;

export function Writers({ initial }: { initial: WriterList }): ReactNode {
  const writers = useWriters({}, initial);
  return (
    <ListPage title="Writers">
      {writers.length === 0 ? (
        <Empty icon={PenLine} title="No unknown writers">
          <p>When a program that Driftgate does not know adds a field to one of your objects, it is listed here.</p>
          <WithinRoles />
        </Empty>
      ) : (
        <p className={styles.muted}>
          Field managers that Driftgate does not know by name. The fields that they add are left alone, unless an admin
          marks one as a person: then they are drift. A mark holds for every source and cluster.
        </p>
      )}
      {writers.map((writer) => (
        <WriterCard key={writer.manager} {...writer} />
      ))}
    </ListPage>
  );
}

function WriterCard({ manager, state, objects, objectCount, markedBy, markedAt }: Writer): ReactNode {
  const { mark, disabledReason, error } = useMarking(manager);
  return (
    <article className={styles.writer} aria-label={manager}>
      <header>
        <div>
          <h2>{manager}</h2>
          <p>
            {MEANINGS[state]}{" "}
            {markedAt && (
              <span className={styles.muted}>
                Marked by <b>{markedBy}</b> <Age at={markedAt} />
              </span>
            )}
          </p>
        </div>
        <div className={styles.buttons}>
          {ACTIONS.filter(([other]) => other !== state).map(([other, label]) => (
            <Button key={other} disabledReason={disabledReason} onClick={() => mark(other)}>
              {label}
            </Button>
          ))}
        </div>
      </header>
      {error && (
        <Notice tone="red" role="alert" title={titleOfFailure(error, "It was not marked.")}>
          {error.message}
        </Notice>
      )}
      {objects.map((object) => (
        <dl key={object.id}>
          <dt>
            <Link href={`/objects/${object.id}`} prefetch={false}>
              {describeRef(object)}
            </Link>{" "}
            <span className={styles.muted}>
              in the source {object.source}, <Age at={object.seenAt} />
            </span>
          </dt>
          {object.fields.map(({ path, value }) => (
            <dd key={path}>
              <code>{path}</code> {value !== undefined && <Value value={value} />}
            </dd>
          ))}
        </dl>
      ))}
      {objectCount > objects.length && (
        <p className={styles.muted}>And {plural(objectCount - objects.length, "more object")}.</p>
      )}
    </article>
  );
}
