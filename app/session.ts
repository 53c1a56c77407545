import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { credentialsOf, originOf } from "@/lib/api/credentials";
import { facade, type Identity } from "@/lib/api/facade";

/** The caller of a page. Anyone else is sent to sign in, and from there to `returnTo`, a local path with its query. */
export async function requireIdentity(returnTo: string): Promise<Identity> {
  // Reading the request first keeps the page out of the build's prerendering, where there is no facade.
  const sent = await headers();
  const identity = await facade().identify(credentialsOf(sent, originOf(sent, facade().publicUrl)));
  if (!identity) redirect(`/sign-in?next=${encodeURIComponent(returnTo)}`);
  return identity;
}
