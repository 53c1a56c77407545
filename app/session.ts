import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { credentialsOf, originOf } from "@/lib/api/credentials";
import { facade } from "@/lib/api/facade";
import { isApiError } from "@/lib/model/error";
import type { Identity } from "@/lib/model/records";

/** The caller of a page. Anyone else is sent to sign in, and from there to `returnTo`, a local path with its query. */
export async function requireIdentity(returnTo: string): Promise<Identity> {
  const identity = await currentIdentity();
  if (!identity) redirect(`/sign-in?next=${encodeURIComponent(returnTo)}`);
  return identity;
}

export const currentIdentity = cache(async (): Promise<Identity | null> => {
  // Reading the request first keeps the page out of the build's prerendering, where there is no facade.
  const sent = await headers();
  return facade()
    .identify(credentialsOf(sent, originOf(sent, facade().publicUrl)))
    .catch((error: unknown) => {
      if (isApiError(error) && error.problem.status < 500) return null;
      throw error;
    });
});
