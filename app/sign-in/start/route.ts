import { localPath } from "@/components/sign-in/local-path";
import { CALLBACK_PATH, FLOW_LIFETIME_MS, flowCookie, originOf } from "@/lib/api/credentials";
import { facade } from "@/lib/api/facade";
import { failurePage, redirectTo } from "../redirects";

/** It has to fit in a cookie, with the rest of the flow. */
const LONGEST_NEXT = 2000;

export async function GET({ url, headers }: Request): Promise<Response> {
  const { provider, publicUrl } = facade();
  if (!provider) return redirectTo("/sign-in");
  const origin = originOf(headers, publicUrl);
  const wanted = localPath(new URL(url).searchParams.get("next"));
  const next = wanted.length > LONGEST_NEXT ? "/" : wanted;
  const begun = await provider.begin(origin + CALLBACK_PATH, next);
  if (!begun) return redirectTo(failurePage("unavailable", next));
  return redirectTo(begun.url, [flowCookie(origin, begun.state, begun.flow, new Date(Date.now() + FLOW_LIFETIME_MS))]);
}
