import type { Metadata } from "next";
import type { ReactNode } from "react";
import { localPath } from "@/components/sign-in/local-path";
import { SignIn } from "@/components/sign-in/sign-in";
import { firstOf, type SearchParams } from "@/components/ui/href";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>;
}): Promise<ReactNode> {
  return <SignIn next={localPath(firstOf((await searchParams).next))} />;
}
