import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { api } from "@/components/live/api";
import { describeRef } from "@/lib/manifest/identity";

export function NextWaiting({ after }: { after: string }): ReactNode {
  const { data } = useQuery({
    queryKey: ["next-waiting"],
    queryFn: ({ signal }) => api("GET /reconciliations", { query: { state: ["pending"], limit: 2 }, signal }),
    meta: { topics: ["reconciliations"] },
  });
  if (!data) return null;
  const next = data.items.find(({ id }) => id !== after);
  return (
    <Link href={next ? `/reconciliations/${next.id}` : "/"} prefetch={false}>
      {next ? `Next: ${describeRef(next.object)}` : "Back to the inbox"} →
    </Link>
  );
}
