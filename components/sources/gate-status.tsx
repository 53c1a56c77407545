import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/live/api";
import { Notice } from "@/components/ui/notice";

/** Nothing tells the page when someone applies the configuration. */
const ASK_EVERY_MS = 5000;

const TITLES = {
  missing: "This gate is not in force.",
  outdated: "The cluster’s webhook is out of date.",
  unknown: "It is not known whether this gate is in force.",
};

/** A gate's settings count only once its cluster has their webhook configuration. */
export function GateStatus({ name }: { name: string }): ReactNode {
  const { data } = useQuery({
    queryKey: ["gate-status", name],
    queryFn: ({ signal }) => api("GET /sources/{name}/gate-status", { params: { name }, signal }),
    meta: { topics: ["sources"] },
    refetchInterval: (query) => query.state.data?.state !== "current" && ASK_EVERY_MS,
  });
  if (!data || data.state === "current") return null;
  return (
    <Notice tone={data.state === "unknown" ? "amber" : "red"} role="alert" title={TITLES[data.state]}>
      {data.message}{" "}
      {data.state !== "unknown" && (
        <>
          Run <code>driftgate gate manifest {name} | kubectl apply -f -</code>
        </>
      )}
    </Notice>
  );
}
