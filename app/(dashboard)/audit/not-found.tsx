import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";

export default function NoAuditor(): ReactNode {
  return (
    <Empty icon={ScrollText} heading="h1" title="The audit log is for admins">
      <p>It needs the admin role with no limit, which you do not hold. The history has what you may see.</p>
      <ButtonLink href="/history" prefetch={false}>
        Go to the history
      </ButtonLink>
    </Empty>
  );
}
