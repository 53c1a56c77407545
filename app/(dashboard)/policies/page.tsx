import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireIdentity } from "@/app/session";
import { Policies } from "@/components/policy/policies";
import { facade } from "@/lib/api/facade";

export const metadata: Metadata = { title: "Policies" };

export default async function PoliciesPage(): Promise<ReactNode> {
  const caller = await requireIdentity("/policies");
  return <Policies {...await facade().listPolicies({ caller })} />;
}
