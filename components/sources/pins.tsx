import type { ReactNode } from "react";
import type { Pin } from "@/lib/model/records";
import { plural } from "@/lib/text/wording";
import styles from "./pins.module.css";

/** What a revision fetched from elsewhere, and at which versions. */
export function Pins({ origin }: { origin: { type: string; remotes?: Pin[] | undefined } }): ReactNode {
  const { remotes = [] } = origin;
  if (remotes.length === 0) return null;
  return (
    <details className={styles.pins}>
      <summary>Fetched from {plural(remotes.length, "remote")}</summary>
      <ul>
        {remotes.map(({ url, name, version, digest }) => {
          const title = [name, version === digest ? "" : version?.replace(/^refs\/(heads|tags)\//, "")]
            .filter(Boolean)
            .join(" ");
          return (
            <li key={`${url} ${title} ${digest}`}>
              {title && <b>{title}</b>} {url} <code title={digest}>{digest.replace("sha256:", "").slice(0, 12)}</code>
            </li>
          );
        })}
      </ul>
    </details>
  );
}
