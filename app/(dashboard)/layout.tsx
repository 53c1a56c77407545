import type { ReactNode } from "react";
import { LiveProvider } from "@/components/live/live-provider";
import { Shell } from "@/components/shell/shell";

/** Holds no data: a layout is not rendered again on navigation, so each page checks the caller itself. */
export default function DashboardLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <LiveProvider>
      <Shell>{children}</Shell>
    </LiveProvider>
  );
}
