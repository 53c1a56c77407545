import { useQuery } from "@tanstack/react-query";
import { Swords } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { api } from "@/components/live/api";
import { Notice } from "@/components/ui/notice";
import { groupOf } from "@/lib/manifest/identity";
import type { ObjectRow } from "@/lib/model/records";
import { describeFight } from "./describe-fight";

export function FightNotice({
  object: { cluster, apiVersion, kind, namespace, name },
}: {
  object: ObjectRow;
}): ReactNode {
  const query = { cluster, group: groupOf(apiVersion), kind, namespace: namespace ?? "", name, state: "on" } as const;
  const { data } = useQuery({
    queryKey: ["fights", query],
    queryFn: ({ signal }) => api("GET /fights", { query, signal }),
    meta: { topics: ["fights"] },
  });
  return data?.items.map((fight) => (
    <Notice
      key={fight.id}
      tone="amber"
      icon={Swords}
      title={fight.type === "restless" ? "This plan may be a minute old." : "This object is in a fight."}
    >
      {describeFight(fight)}{" "}
      <Link href={`/fights#${fight.id}`} prefetch={false}>
        See the likely cure
      </Link>
    </Notice>
  ));
}
