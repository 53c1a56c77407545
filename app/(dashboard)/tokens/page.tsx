import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireIdentity } from "@/app/session";
import { Account } from "@/components/access/account";
import { ListPage } from "@/components/list/list-page";
import { Tokens } from "@/components/tokens/tokens";

export const metadata: Metadata = { title: "Account and tokens" };

export default async function TokensPage(): Promise<ReactNode> {
  return (
    <ListPage title="Account and tokens">
      <Account identity={await requireIdentity("/tokens")} />
      <Tokens />
    </ListPage>
  );
}
