"use client";

import { DatabaseZap, KeyRound, ServerOff, Unplug } from "lucide-react";
import { usePathname, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useConnection } from "@/components/live/live-provider";
import { useOverview } from "@/components/live/use-overview";
import { hrefOf } from "@/components/ui/href";
import { Notice } from "@/components/ui/notice";
import { UnconfirmedCluster } from "./unconfirmed-cluster";

export const NO_DATABASE =
  "Driftgate cannot reach its database. Until it can, it takes no decision and starts no write.";

/** Every reason why what the page shows may be out of date. */
export function Outages(): ReactNode {
  const connection = useConnection();
  const { clusters = [], databaseProblem } = useOverview() ?? {};
  const pathname = usePathname();
  const search = useSearchParams().toString();

  if (connection === "signed-out") {
    const href = hrefOf("/sign-in", { next: search ? `${pathname}?${search}` : pathname });
    return (
      <Notice
        tone="blue"
        icon={KeyRound}
        role="alert"
        title="You are signed out."
        action={<a href={href}>Sign in again</a>}
      >
        This page no longer updates.
      </Notice>
    );
  }
  if (connection === "down") {
    return (
      <Notice tone="amber" icon={Unplug} role="alert" title="Disconnected from Driftgate.">
        What you see may be out of date. Reconnecting…
      </Notice>
    );
  }
  if (connection === "no-database" || databaseProblem) {
    return (
      <Notice
        tone="red"
        icon={DatabaseZap}
        role="alert"
        title="The database cannot be used, so this page may be stale."
      >
        {connection === "no-database" ? NO_DATABASE : databaseProblem}
      </Notice>
    );
  }
  return clusters.map(
    ({ name, problem, unconfirmed }) =>
      problem !== null &&
      (unconfirmed ? (
        <UnconfirmedCluster key={name} name={name} problem={problem} />
      ) : (
        <Notice
          key={name}
          tone="red"
          icon={ServerOff}
          role="alert"
          title={`Cluster ${name} has a problem, so what is shown of it may be stale.`}
        >
          {problem}
        </Notice>
      )),
  );
}
