import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";

export function NotFound(): ReactNode {
  return (
    <Empty icon={Compass} heading="h1" title="Not found">
      <p>
        Nothing that you may see is at this address. Your roles may not cover it, the link may be incomplete, or it may
        no longer exist.
      </p>
      <ButtonLink href="/" prefetch={false}>
        Go to the inbox
      </ButtonLink>
    </Empty>
  );
}
