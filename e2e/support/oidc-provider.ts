import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:https";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const FORM = `<!doctype html><html lang="en"><title>Provider</title><link rel="icon" href="data:,">
<form method="post"><label>Account <input name="account"></label><button>Continue</button></form>`;

/** A real OpenID Connect provider on loopback. `accounts` holds claims by subject, and its form asks only for that. */
export async function startProvider(certificate: string, publicUrl = "http://127.0.0.1") {
  const accounts = new Map<string, object>();
  const [cert, tlsKey] = [certificate, certificate.replace(/crt$/, "key")].map((file) => readFileSync(file));
  const server = createServer({ cert, key: tlsKey });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `https://127.0.0.1:${server.address().port}`;
  const [clientId, clientSecret] = ["driftgate", randomUUID()];
  const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });

  const provider = new Provider(issuer, {
    // A native client may return to any port of loopback, and Driftgate's is not known yet.
    clients: [
      {
        client_id: clientId,
        client_secret: clientSecret,
        application_type: publicUrl.startsWith("https:") ? "web" : "native",
        redirect_uris: [`${publicUrl}/sign-in/callback`],
      },
    ],
    jwks: { keys: [key] },
    cookies: { keys: [randomUUID()] },
    pkce: { required: () => true },
    claims: { openid: ["sub"], email: ["email", "email_verified"], profile: ["name", "groups"] },
    features: { devInteractions: { enabled: false } },
    ttl: Object.fromEntries(["AccessToken", "Grant", "IdToken", "Interaction", "Session"].map((name) => [name, 600])),
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts.get(sub) }) }),
  });

  async function interact(request, response) {
    if (request.method === "GET") return response.setHeader("content-type", "text/html").end(FORM);
    const accountId = new URLSearchParams(await text(request)).get("account");
    if (!accounts.has(accountId)) {
      return provider.interactionFinished(request, response, {
        error: "access_denied",
        error_description: `Who is ${accountId}?`,
      });
    }
    const grant = new provider.Grant({ accountId, clientId });
    grant.addOIDCScope("openid email profile");
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }

  const answer = provider.callback();
  const state = { down: false };
  server.on("request", (request, response) => {
    if (state.down) request.socket.destroy();
    else (request.url.startsWith("/interaction/") ? interact : answer)(request, response);
  });

  return {
    issuer,
    cert,
    clientId,
    clientSecret,
    accounts,
    state,
    async stop() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}

/** Goes as a browser would from Driftgate to the provider, and stops short of coming back. `edit` may alter the way out. */
export async function visitProvider({ url, provider }, account: string, { next = "/", edit } = {}) {
  const jar = new Map<string, string>();
  const cookie = () => [...jar.values()].join("; ");
  function follow(from: URL, location: string, cookies: string[] = []) {
    for (const [pair] of cookies.map((line) => line.split(";"))) jar.set(pair.split("=")[0], pair);
    return new URL(location, from);
  }

  const start = new URL(`${url}/sign-in/start?${new URLSearchParams({ next })}`);
  const { headers } = await fetch(start, { redirect: "manual" });
  let target = follow(start, headers.get("location"), headers.getSetCookie());
  edit?.(target);
  while (target.pathname !== "/sign-in/callback") {
    const form = target.pathname.startsWith("/interaction/") ? String(new URLSearchParams({ account })) : undefined;
    // fetch cannot be given a certificate to trust.
    const options = { method: form ? "POST" : "GET", ca: provider.cert, headers: { cookie: cookie() } };
    const [response] = await once(request(target, options).end(form), "response");
    const body = await text(response);
    if (!response.headers.location) throw new Error(`${target} answered ${response.statusCode}: ${body}`);
    target = follow(target, response.headers.location, response.headers["set-cookie"]);
  }
  return { callback: target, cookie: cookie() };
}

/** Comes back to Driftgate. Gives where it leads, and the session's cookie if there is one. */
export async function returnFromProvider({ callback, cookie }: { callback: URL; cookie: string }) {
  const { headers } = await fetch(callback, { redirect: "manual", headers: { cookie } });
  const session = headers.getSetCookie().find((line) => line.startsWith("driftgate-session"));
  return { location: headers.get("location"), cookie: session?.split(";")[0] };
}
