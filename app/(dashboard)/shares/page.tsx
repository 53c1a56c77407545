import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireIdentity } from "@/app/session";
import { WithinRoles } from "@/components/access/within-roles";
import { ListPage } from "@/components/list/list-page";
import { ShareList } from "@/components/share/share-list";

export const metadata: Metadata = { title: "Share links" };

export default async function SharesPage(): Promise<ReactNode> {
  await requireIdentity("/shares");
  return (
    <ListPage title="Share links">
      <p>Anyone who holds one of these links can read its diff without signing in, until it expires or is revoked.</p>
      <WithinRoles />
      <ShareList />
    </ListPage>
  );
}
