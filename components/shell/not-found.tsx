import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";

export function NotFound(): ReactNode {
  return (
    <Empty icon={Compass} heading="h1" title="Not found">
      <p>Nothing is at this address. The link may be incomplete, or its source may have been deleted.</p>
      <ButtonLink href="/" prefetch={false}>
        Go to the inbox
      </ButtonLink>
    </Empty>
  );
}
