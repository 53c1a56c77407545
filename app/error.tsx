"use client";

import { CircleX } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { NO_DATABASE } from "@/components/shell/outages";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { DATABASE_DIGEST } from "@/lib/model/error";

const RETRY_MS = 3000;

export default function ErrorPage({
  error,
  retry,
}: {
  error: Error & { digest?: string };
  retry: () => void;
}): ReactNode {
  const isPassing = error.digest === DATABASE_DIGEST;
  useEffect(() => {
    if (!isPassing) return;
    const timer = setInterval(retry, RETRY_MS);
    return () => clearInterval(timer);
  }, [isPassing, retry]);

  const cause = error.digest ? `The server's log has the cause, under the digest ${error.digest}.` : error.message;
  return (
    <main>
      <Empty icon={CircleX} heading="h1" title="This page could not be shown">
        <p>{isPassing ? `${NO_DATABASE} This page comes back by itself.` : cause}</p>
        <Button onClick={retry}>Try again</Button>
      </Empty>
    </main>
  );
}
