import type { Metadata } from "next";
import type { ReactNode } from "react";
import { localPath } from "@/components/sign-in/local-path";
import { SignIn } from "@/components/sign-in/sign-in";
import { firstOf, type SearchParams } from "@/components/ui/href";
import { SIGN_IN_FAILURES } from "@/lib/api/credentials";
import { facade } from "@/lib/api/facade";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  const search = await searchParams;
  const failure = Object.entries(SIGN_IN_FAILURES).find(([code]) => code === firstOf(search.failure))?.[1];
  return <SignIn next={localPath(firstOf(search.next))} provider={facade().provider?.label} failure={failure} />;
}
