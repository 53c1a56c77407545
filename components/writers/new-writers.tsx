import { PenLine } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Value } from "@/components/plan/value";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { describeRef } from "@/lib/manifest/identity";
import type { Writer } from "@/lib/model/records";
import { plural } from "@/lib/text/wording";
import { titleOfFailure } from "../ui/failure";
import { useMarking, useWriters } from "./use-writers";
import styles from "./writers.module.css";

const MOST_NOTICES = 3;

/** What an unknown manager adds is no drift, so it would be in no list of reconciliations. */
export function NewWriters(): ReactNode {
  const writers = useWriters({ state: "new" });
  const others = writers.length - MOST_NOTICES;
  return (
    <>
      {writers.slice(0, MOST_NOTICES).map((writer) => (
        <NewWriter key={writer.manager} {...writer} />
      ))}
      {others > 0 && (
        <Notice tone="blue" icon={PenLine}>
          <Link href="/writers" prefetch={false}>
            {plural(others, "more new writer")}
          </Link>
        </Notice>
      )}
    </>
  );
}

function NewWriter({ manager, objects: [object], objectCount }: Writer): ReactNode {
  const { mark, disabledReason, error } = useMarking(manager);
  const [field, ...fields] = object?.fields ?? [];
  if (!object || !field) return null;
  const more = objectCount > 1 ? `to ${plural(objectCount - 1, "more object")}` : plural(fields.length, "more field");
  return (
    <section aria-label={`New writer ${manager}`} className={styles.notice}>
      <Notice tone="blue" icon={PenLine} title="New writer:">
        <b>{manager}</b> added <code>{field.path}</code>{" "}
        {field.value !== undefined && (
          <>
            = <Value value={field.value} />
          </>
        )}{" "}
        to{" "}
        <Link href={`/objects/${object.id}`} prefetch={false}>
          {describeRef(object)}
        </Link>
        {(objectCount > 1 || fields.length > 0) && (
          <>
            , and{" "}
            <Link href="/writers" prefetch={false}>
              {more}
            </Link>
          </>
        )}
        . This is not drift unless a person did it.
        {error && (
          <span role="alert">
            {" "}
            {titleOfFailure(error, "It was not marked.")} {error.message}
          </span>
        )}
      </Notice>
      <div className={styles.buttons}>
        <Button disabledReason={disabledReason} onClick={() => mark("expected")}>
          It is expected
        </Button>
        <Button disabledReason={disabledReason} onClick={() => mark("person")}>
          It is a person
        </Button>
      </div>
    </section>
  );
}
