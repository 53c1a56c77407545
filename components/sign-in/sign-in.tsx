"use client";

import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import { api } from "@/components/live/api";
import { Button, ButtonAnchor } from "@/components/ui/button";
import { hrefOf } from "@/components/ui/href";
import { Input } from "@/components/ui/input";
import { Logo } from "@/components/ui/logo";
import { Notice } from "@/components/ui/notice";
import styles from "./sign-in.module.css";

type Attempt = { kind: "none" } | { kind: "sent" } | { kind: "refused"; reason: string };

/** The token in a sign-in link, or in its fragment alone. */
function tokenIn(link: string): string | null {
  const start = link.indexOf("#");
  return start < 0 ? null : new URLSearchParams(link.slice(start + 1)).get("token");
}

interface Props {
  next: string;
  /** Its label, if there is one. */
  provider: string | undefined;
  /** Why signing in with it failed. */
  failure: string | undefined;
}

export function SignIn({ next, provider, failure }: Props): ReactNode {
  const [pasted, setPasted] = useState("");
  const [attempt, setAttempt] = useState<Attempt>({ kind: "none" });

  function signIn(token: string): void {
    setAttempt({ kind: "sent" });
    api("POST /session", { body: { token } }).then(
      () => location.replace(next),
      (error: unknown) => setAttempt({ kind: "refused", reason: (error as Error).message }),
    );
  }

  const followLink = useEffectEvent(() => {
    const token = tokenIn(location.hash);
    if (!token) return;
    history.replaceState(null, "", location.pathname + location.search);
    signIn(token);
  });

  useEffect(() => {
    const follow = (): void => followLink();
    // Next wraps the History API in an effect that runs after this one, and must see the token leave the address.
    const timer = setTimeout(follow);
    addEventListener("hashchange", follow);
    return () => {
      clearTimeout(timer);
      removeEventListener("hashchange", follow);
    };
  }, []);

  return (
    <main className={styles.page}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          signIn(tokenIn(pasted) ?? pasted.trim());
        }}
      >
        <Logo size={36} />
        <h1>Sign in to Driftgate</h1>
        {failure !== undefined && attempt.kind === "none" && (
          <Notice tone="red" role="alert">
            {failure}
          </Notice>
        )}
        {provider !== undefined && (
          <>
            <ButtonAnchor variant="primary" href={hrefOf("/sign-in/start", { next })}>
              Sign in with {provider}
            </ButtonAnchor>
            <p className={styles.or}>or with the admin token</p>
          </>
        )}
        <label>
          Token
          <Input
            type="password"
            required
            autoFocus={provider === undefined}
            value={pasted}
            onChange={(event) => setPasted(event.target.value)}
          />
        </label>
        {attempt.kind === "refused" && (
          <Notice tone="red" role="alert">
            {attempt.reason}
          </Notice>
        )}
        <Button type="submit" variant={provider === undefined ? "primary" : "plain"} disabled={attempt.kind === "sent"}>
          {attempt.kind === "sent" ? "Signing in…" : "Sign in"}
        </Button>
        <p>
          The token is the value of <code>DRIFTGATE_ADMIN_TOKEN</code>, or else in the file <code>admin-token</code> in
          the server’s data folder. If Driftgate printed a sign-in link when it started, you can paste that.
        </p>
      </form>
    </main>
  );
}
