import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy-button";

export function CopyLink(): ReactNode {
  return <CopyButton label="Copy link" icon={Link2} textOf={() => location.href} />;
}
