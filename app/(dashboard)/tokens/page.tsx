import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireIdentity } from "@/app/session";
import { Account } from "@/components/access/account";
import { ListPage } from "@/components/list/list-page";
import { People } from "@/components/tokens/people";
import { Tokens } from "@/components/tokens/tokens";
import { whyNotManageAccess } from "@/lib/model/requirement";

export const metadata: Metadata = { title: "Account and tokens" };

export default async function TokensPage(): Promise<ReactNode> {
  const identity = await requireIdentity("/tokens");
  return (
    <ListPage title="Account and tokens">
      <Account identity={identity} />
      <Tokens />
      {whyNotManageAccess(identity) === null && <People />}
    </ListPage>
  );
}
