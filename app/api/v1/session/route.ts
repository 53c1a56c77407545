import { sessionCookie } from "@/lib/api/credentials";
import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const POST = handle("POST /session", async ({ body, credentials, origin, responseHeaders }) => {
  const { session, expiresAt } = await facade().signIn(body.token, credentials.address);
  responseHeaders.set("set-cookie", sessionCookie(origin, session, expiresAt));
  return { expiresAt: expiresAt.toISOString() };
});

export const DELETE = handle("DELETE /session", async ({ credentials, origin, responseHeaders }) => {
  if (credentials.session !== undefined) await facade().signOut(credentials.session);
  responseHeaders.set("set-cookie", sessionCookie(origin, "", new Date(0)));
});
