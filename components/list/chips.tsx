import { X } from "lucide-react";
import type { ReactNode } from "react";
import { QueryLink } from "@/components/ui/query-link";
import { DEPLOYED_BY, EVIDENCE_NAMES } from "@/lib/model/discovered";
import type { ObjectListFilter } from "@/lib/model/records";
import styles from "./chips.module.css";
import { useView } from "./use-view";

/** A filter that is on, and the address's parameters that make it. False for one that is off. */
type Chip = { label: string; params: string[] } | false;

/** Shows the filters that a link has set and no menu holds, so that each can be seen and taken off. */
export function Chips({ chips }: { chips: Chip[] }): ReactNode {
  const { hrefWith } = useView();
  const on = chips.filter((chip) => chip !== false);
  return (
    on.length > 0 && (
      <div className={styles.chips}>
        {on.map(({ label, params }) => (
          <QueryLink
            key={label}
            href={hrefWith(Object.fromEntries(params.map((name) => [name, null])))}
            aria-label={`${label}: remove this filter`}
          >
            {label} <X />
          </QueryLink>
        ))}
      </div>
    )
  );
}

export function chipsOf({ deployer, evidence }: ObjectListFilter): Chip[] {
  return [
    deployer !== undefined && { label: DEPLOYED_BY[deployer], params: ["deployer"] },
    evidence !== undefined && { label: `Compared with ${EVIDENCE_NAMES[evidence]}`, params: ["evidence"] },
  ];
}
