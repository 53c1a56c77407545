import { SearchX } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { useKeys } from "@/components/keys/use-keys";
import { VERDICT_LOOKS } from "@/components/ui/badge";
import { Empty } from "@/components/ui/empty";
import { QueryLink, visit } from "@/components/ui/query-link";
import type { ObjectFacets } from "@/lib/model/records";
import type { Verdict } from "@/lib/plan/types";
import { NO_NAMESPACE } from "./filter";
import styles from "./list.module.css";
import { addressWith, useView } from "./use-view";

export interface Choice {
  /** The address's parameter. */
  name: string;
  label: string;
  options: { value: string; label: string }[];
}

type Facet = Exclude<keyof ObjectFacets, "total">;

const LABELS: Record<Facet, string> = {
  cluster: "Cluster",
  source: "Source",
  namespace: "Namespace",
  kind: "Kind",
  verdict: "Verdict",
};

export function choicesOf(facets: ObjectFacets | undefined, names: Facet[]): Choice[] {
  return names.map((name) => ({
    name,
    label: LABELS[name],
    options: (facets?.[name] ?? []).map(({ value, count }) => ({
      value: value || NO_NAMESPACE,
      label: `${name === "verdict" ? VERDICT_LOOKS[value as Verdict].label : value || "Cluster-scoped"} (${count})`,
    })),
  }));
}

export function Filters({ choices }: { choices: Choice[] }): ReactNode {
  const { params } = useView();
  const group = useRef<HTMLDivElement>(null);
  useKeys("Find", [
    { keys: ["f"], label: "Filter (Esc leaves)", run: () => group.current?.querySelector("select")?.focus() },
  ]);

  return (
    <div ref={group} className={styles.filters} role="group" aria-label="Filters">
      {choices.map(({ name, label, options }) => {
        const chosen = params.get(name) ?? "";
        return (
          <select
            key={name}
            aria-label={label}
            data-active={chosen !== ""}
            value={chosen}
            onChange={(event) => visit(addressWith({ [name]: event.target.value }))}
            onKeyDown={({ key, currentTarget }) => key === "Escape" && currentTarget.blur()}
          >
            <option value="">All {label.toLowerCase()}s</option>
            {/* A filter that matches nothing must still be seen to be on. */}
            {chosen && !options.some(({ value }) => value === chosen) && <option value={chosen}>{chosen}</option>}
            {options.map((option) => (
              <option key={option.value} value={option.value}>
                {option.label}
              </option>
            ))}
          </select>
        );
      })}
    </div>
  );
}

export function NoMatch({ unfiltered }: { unfiltered: string }): ReactNode {
  return (
    <Empty icon={SearchX} title="Nothing matches">
      <QueryLink href={unfiltered}>Clear the filters</QueryLink>
    </Empty>
  );
}
