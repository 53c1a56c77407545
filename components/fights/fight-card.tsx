import { Lightbulb } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { hrefOf } from "@/components/ui/href";
import { Notice } from "@/components/ui/notice";
import { describeRef } from "@/lib/manifest/identity";
import { nameOfWriter } from "@/lib/model/name-of-writer";
import type { Fight } from "@/lib/model/records";
import { visible } from "@/lib/text/visible";
import { listOf } from "@/lib/text/wording";
import { describeFight } from "./describe-fight";
import styles from "./fights.module.css";
import { RatePlot } from "./rate-plot";

export function FightCard({ fight, untitled = false }: { fight: Fight; untitled?: boolean }): ReactNode {
  const { id, cluster, sources, fields, objectId, reconciliationId, startedAt, lastAt, endedAt, cure } = fight;
  const title = describeRef(fight);
  const object = objectId ? `/objects/${objectId}` : `/fights/${id}`;
  const page = reconciliationId ? `/reconciliations/${reconciliationId}` : object;
  return (
    <article id={id} className={styles.fight} aria-label={title} data-tone={endedAt ? "grey" : "amber"}>
      <div className={styles.about}>
        {!untitled && (
          <h3>
            <Link href={page} prefetch={false}>
              {title}
            </Link>
          </h3>
        )}
        <p>{describeFight(fight)}</p>
        <p className={styles.muted}>
          Cluster {cluster} · seen by the {sources.length === 1 ? "source" : "sources"} {listOf(sources)} · began{" "}
          <Age at={startedAt} /> · last seen <Age at={lastAt} />
        </p>
        {fields.length > 0 && (
          <dl>
            {fields.map(({ path, sides }) => (
              <div key={path}>
                <dt>
                  <code>{path}</code>
                </dt>
                {sides.map(({ writer, value }) => (
                  <dd key={nameOfWriter(writer)}>
                    <b>{nameOfWriter(writer)}</b> {value === null ? "removes it" : "writes "}
                    {value !== null && <code>{visible(value)}</code>}
                  </dd>
                ))}
              </div>
            ))}
          </dl>
        )}
      </div>
      <RatePlot rate={fight.rate} />
      <div className={styles.cure}>
        <Notice tone={endedAt ? "grey" : "blue"} icon={Lightbulb} title="Likely cure.">
          {cure.message} <CureLinks fight={fight} />
        </Notice>
      </div>
    </article>
  );
}

function CureLinks({ fight: { id, type, cure, fields, reconciliationId } }: { fight: Fight }): ReactNode {
  if (cure.kind === "compare-properly") {
    return (
      <>
        <Link href={hrefOf("/compare", { fight: id })} prefetch={false}>
          Compare
        </Link>{" "}
        shows which differences are only defaults, and in TypeScript one call of <code>driftgate/plan</code> replaces
        the comparison.
      </>
    );
  }
  // Keep holds one live value, which a restless field has left by then.
  if (cure.kind !== "leave-field" || type === "restless" || reconciliationId === null) return null;
  return fields.map(({ path }) => (
    <Link
      key={path}
      className={styles.keep}
      href={hrefOf(`/reconciliations/${reconciliationId}`, { field: path, keep: path })}
      prefetch={false}
    >
      Keep {fields.length === 1 ? "this field" : path}…
    </Link>
  ));
}
