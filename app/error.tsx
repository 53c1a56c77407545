"use client";

import { CircleX } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";

export default function ErrorPage({
  error,
  retry,
}: {
  error: Error & { digest?: string };
  retry: () => void;
}): ReactNode {
  return (
    <main>
      <Empty icon={CircleX} heading="h1" title="This page could not be shown">
        <p>{error.digest ? `The server's log has the cause, under the digest ${error.digest}.` : error.message}</p>
        <Button onClick={retry}>Try again</Button>
      </Empty>
    </main>
  );
}
