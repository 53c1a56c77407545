import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { api } from "@/components/live/api";
import { Notice } from "@/components/ui/notice";
import { shorten } from "@/lib/text/wording";

const MOST_SHOWN = 3;
const LONGEST_ERROR = 300;

/** A commit that does not load makes no review, so the inbox would look as if there were nothing new. */
export function FailingSources(): ReactNode {
  const { data } = useQuery({
    queryKey: ["failing-sources"],
    queryFn: ({ signal }) => api("GET /sources", { query: { state: "failing", limit: MOST_SHOWN }, signal }),
    meta: { topics: ["sources"] },
  });
  return data?.items.map(({ name, lastError }, index) => (
    <Notice
      key={name}
      tone="red"
      title={
        <Link href={`/sources/${name}`} prefetch={false}>
          The source {name} does not load.
        </Link>
      }
      action={
        data.nextCursor !== null &&
        index === MOST_SHOWN - 1 && (
          <Link href="/sources?view=failing" prefetch={false}>
            More sources fail
          </Link>
        )
      }
    >
      {shorten(lastError ?? "", LONGEST_ERROR)}
    </Notice>
  ));
}
