import { useQuery } from "@tanstack/react-query";
import { Eye } from "lucide-react";
import Link from "next/link";
import { Fragment, type ReactNode } from "react";
import { api } from "@/components/live/api";
import { hrefOf } from "@/components/ui/href";
import { Notice } from "@/components/ui/notice";
import type { Source } from "@/lib/model/records";
import { ONLY_OBSERVES } from "@/lib/model/why-not";
import { plural } from "@/lib/text/wording";

const DRIFTS = [
  ["update", "out of sync"],
  ["recreate", "out of sync in an immutable field"],
  ["create", "missing from the cluster"],
] as const;

/** A discovered cluster may have hundreds of observers. */
const MOST_NAMED = 3;

function useObservers(): Source[] {
  const { data } = useQuery({
    queryKey: ["observers"],
    queryFn: ({ signal }) => api("GET /sources", { query: { limit: 1000 }, signal }),
    meta: { topics: ["sources"] },
  });
  return data?.items.filter(({ mode }) => mode === "observe") ?? [];
}

/** Why an object of this source has no review, if the source only observes. */
export function useWhyUnreviewed(source: string): string | null {
  return useObservers().some(({ name }) => name === source) ? ONLY_OBSERVES : null;
}

/** An observer opens no reconciliations, so its drift would be in no list of them. `source` narrows it to one. */
export function ObservedDrift({ source }: { source?: string }): ReactNode {
  const drifted = useObservers().filter(
    ({ name, counts }) => (source ?? name) === name && DRIFTS.some(([verdict]) => counts[verdict] > 0),
  );
  if (drifted.length > MOST_NAMED) {
    return (
      <Notice tone="amber" icon={Eye} title={`Drift in ${drifted.length} sources that only observe.`}>
        They have nothing to approve.{" "}
        <Link href="/overview" prefetch={false}>
          See the overview
        </Link>
        .
      </Notice>
    );
  }
  return drifted.map(({ name, counts }) => {
    const drifts = DRIFTS.filter(([verdict]) => counts[verdict] > 0);
    return (
      <Notice key={name} tone="amber" icon={Eye} title={`Drift in ${name}:`}>
        {drifts.map(([verdict, words], index) => (
          <Fragment key={verdict}>
            {index > 0 && ", "}
            <Link href={hrefOf("/objects", { source: name, verdict })} prefetch={false}>
              {plural(counts[verdict], "object")} {words}
            </Link>
          </Fragment>
        ))}
        . This source only observes, so there is nothing to approve.
      </Notice>
    );
  });
}
