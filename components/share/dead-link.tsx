import { Unlink } from "lucide-react";
import type { ReactNode } from "react";
import { Empty } from "@/components/ui/empty";

/** The same for an expired, a revoked and a made-up link, so that it tells a guesser nothing. */
export function DeadLink(): ReactNode {
  return (
    <main>
      <Empty icon={Unlink} heading="h1" title="This link does not work">
        <p>It may have expired, been revoked, or been copied in part. Ask whoever sent it for a new one.</p>
      </Empty>
    </main>
  );
}
