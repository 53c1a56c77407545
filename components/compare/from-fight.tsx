import Link from "next/link";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { describeRef } from "@/lib/manifest/identity";
import type { FightInFull } from "@/lib/model/records";
import styles from "./compare.module.css";

/** Says where the texts came from, and how far to trust them. */
export function FromFight({ fight }: { fight: FightInFull }): ReactNode {
  const { id, problem, likely } = fight;
  const object = (
    <Link href={`/fights/${id}`} prefetch={false}>
      {describeRef(fight)}
    </Link>
  );
  return (
    <div className={styles.origin}>
      {problem === null ? (
        <Notice tone="blue" title="Filled in from a fight.">
          Observed is {object}.{" "}
          {likely && `Desired is an estimate: the fields that ${likely.manager} owns, less the defaults. `}
          For an exact answer, paste the object that your operator builds as Desired.
        </Notice>
      ) : (
        <Notice tone="amber" title="Nothing was filled in.">
          {object} could not be read. {problem}
        </Notice>
      )}
    </div>
  );
}
