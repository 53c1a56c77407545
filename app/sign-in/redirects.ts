import type { SignInFailure } from "@/lib/api/credentials";

export function redirectTo(location: string, cookies: string[] = []): Response {
  const headers = new Headers({ location, "cache-control": "no-store" });
  for (const cookie of cookies) headers.append("set-cookie", cookie);
  return new Response(null, { status: 303, headers });
}

export function failurePage(failure: SignInFailure, next: string): string {
  return `/sign-in?${new URLSearchParams({ failure, next }).toString()}`;
}
