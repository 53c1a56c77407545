import { credentialsOf, flowCookie, flowOf, originOf, sessionCookie } from "@/lib/api/credentials";
import { facade } from "@/lib/api/facade";
import { failurePage, redirectTo } from "../redirects";

export async function GET({ url, headers }: Request): Promise<Response> {
  const { provider, publicUrl } = facade();
  if (!provider) return redirectTo("/sign-in");
  const origin = originOf(headers, publicUrl);
  const { search, searchParams } = new URL(url);
  const state = searchParams.get("state") ?? "";
  const flow = flowOf(headers, origin, state);
  const outcome = await provider.finish(flow, search, credentialsOf(headers, origin).address);

  const spent = flow === undefined ? [] : [flowCookie(origin, state, "", new Date(0))];
  return "failure" in outcome
    ? redirectTo(failurePage(outcome.failure, outcome.next), spent)
    : redirectTo(outcome.next, [...spent, sessionCookie(origin, outcome.session, outcome.expiresAt)]);
}
