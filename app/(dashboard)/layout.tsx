import type { ReactNode } from "react";
import { currentIdentity } from "@/app/session";
import { IdentityProvider } from "@/components/access/identity";
import { LiveProvider } from "@/components/live/live-provider";
import { Shell } from "@/components/shell/shell";

/** Guards nothing: a layout is not rendered again on navigation, so each page checks the caller itself. */
export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <IdentityProvider identity={await currentIdentity()}>
      <LiveProvider>
        <Shell>{children}</Shell>
      </LiveProvider>
    </IdentityProvider>
  );
}
