import type { ReactNode } from "react";
import type { Token } from "@/lib/model/records";
import { describeTime, stoppageOf } from "@/lib/model/why-not";
import styles from "./share.module.css";

export function Moment({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} className={styles.moment}>
      {describeTime(at)}
    </time>
  );
}

export function Expiry({ at }: { at: string }): ReactNode {
  return (
    <>
      expires <Moment at={at} />
    </>
  );
}

/** Until when a token or a link works, or why it does not now. */
export function Validity({ of }: { of: Pick<Token, "expiresAt" | "lapsesAt" | "suspended"> }): ReactNode {
  const { expiresAt, lapsesAt } = of;
  const stoppage = stoppageOf(of);
  return (
    <>
      <Expiry at={expiresAt} />
      {stoppage === "suspended" && (
        <>
          {" "}
          · <strong>suspended by a restore, until an admin enables it</strong>
        </>
      )}
      {stoppage === "lapsed" && (
        <>
          {" "}
          · <strong>lapsed, until its maker signs in again</strong>
        </>
      )}
      {stoppage === null && lapsesAt !== null && lapsesAt < expiresAt && (
        <>
          {" "}
          · lapses <Moment at={lapsesAt} /> unless its maker signs in again
        </>
      )}
    </>
  );
}
