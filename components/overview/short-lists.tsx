import { CircleX } from "lucide-react";
import type { ReactNode } from "react";
import { Began, Impact, UNNAMED_WRITER, WHOLE_OBJECT } from "@/components/drift/drift-row";
import { Age } from "@/components/ui/age";
import { hrefOf } from "@/components/ui/href";
import { describeRef } from "@/lib/manifest/identity";
import type { Drift, Summary } from "@/lib/model/records";
import { counted, numeral } from "./figures";
import { Headline, Link, Nothing, Panel } from "./panel";
import styles from "./short-lists.module.css";

const NO_DRIFT = "Nothing has drifted.";

export function AwaitingReview({ review: { pending, failed, sources } }: Pick<Summary, "review">): ReactNode {
  const failures = failed > 0 && (
    <Link href={hrefOf("/", { state: "failed" })} className={styles.failed}>
      <CircleX /> {numeral(failed)} failed
    </Link>
  );
  const isCutShort = sources.reduce((sum, source) => sum + source.pending, 0) < pending;
  const all = isCutShort && <Link href={hrefOf("/", { state: "pending" })}>See all</Link>;
  return (
    <Panel title="Awaiting review" area="review" aside={failures || all}>
      <Headline href={hrefOf("/", { state: "pending" })} figure={numeral(pending)}>
        {pending === 1 ? "change" : "changes"}
      </Headline>
      {pending === 0 && <Nothing>Nothing awaits a decision.</Nothing>}
      <ul className={styles.waiting}>
        {sources.map(({ source, pending: count, since }) => (
          <li key={source}>
            <Link href={hrefOf("/", { state: "pending", source })}>
              <span title={source}>{source}</span> <Age at={since} /> <b>{numeral(count)}</b>
            </Link>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

export function Riskiest({ drift: { fields, riskiest } }: Pick<Summary, "drift">): ReactNode {
  return (
    <Panel title="Riskiest to put back" area="list" aside={<Link href="/drift?view=riskiest">All by risk</Link>}>
      <Drifts drifts={riskiest} aside={(drift) => <Impact {...drift} />}>
        {fields === 0 ? NO_DRIFT : "No drift has a known impact, such as a restart."}
      </Drifts>
    </Panel>
  );
}

export function Oldest({ drift: { oldest } }: Pick<Summary, "drift">): ReactNode {
  return (
    <Panel title="Oldest drift" area="list" aside={<Link href="/drift">All by age</Link>}>
      <Drifts drifts={oldest} aside={(drift) => <Began {...drift} />}>
        {NO_DRIFT}
      </Drifts>
    </Panel>
  );
}

interface DriftsProps {
  drifts: Drift[];
  aside: (drift: Drift) => ReactNode;
  /** What to say if there are none. */
  children: string;
}

function Drifts({ drifts, aside, children }: DriftsProps): ReactNode {
  if (drifts.length === 0) return <Nothing>{children}</Nothing>;
  return (
    <ul className={styles.rows}>
      {drifts.map((drift) => (
        <li key={drift.id}>
          <Link href={`/objects/${drift.objectId}`} title={`${describeRef(drift)}\n${drift.path}`}>
            <span className={styles.name}>
              {drift.kind} {drift.namespace !== null && `${drift.namespace}/`}
              <b>{drift.name}</b>
            </span>{" "}
            <span className={styles.detail}>
              <code>
                <bdi>{drift.path || WHOLE_OBJECT}</bdi>
              </code>{" "}
              {aside(drift)}
            </span>
          </Link>
        </li>
      ))}
    </ul>
  );
}

export function Causes({ drift: { writers } }: Pick<Summary, "drift">): ReactNode {
  const most = writers[0]?.fields ?? 0;
  return (
    <Panel title="Who causes it" area="list" aside={<Link href="/writers">Unknown writers</Link>}>
      {writers.length === 0 && <Nothing>{NO_DRIFT}</Nothing>}
      <ul className={styles.rows}>
        {writers.map(({ manager, fields, objects }) => (
          <li key={manager}>
            <Link href={hrefOf("/drift", manager === null ? { unnamed: "true" } : { manager })}>
              <span className={styles.writer}>
                <span className={styles.name}>{manager === null ? UNNAMED_WRITER : <b>{manager}</b>}</span>{" "}
                <span>
                  {counted(fields, "field")} in {counted(objects, "object")}
                </span>
              </span>
              <i className={styles.share} style={{ width: `${(100 * fields) / most}%` }} />
            </Link>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
