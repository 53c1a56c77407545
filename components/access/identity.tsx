"use client";

import { createContext, use, type ReactNode } from "react";
import type { Identity } from "@/lib/model/records";

/** For a share link's page, and for the frame of one that is about to lead to sign-in. */
const NOBODY: Identity = { person: "", name: "", email: null, groups: [], grants: [], via: { type: "oidc" } };

const IdentityContext = createContext(NOBODY);

/** Who was signed in when the page was loaded. It only sets the buttons: the server checks every call afresh. */
export function useIdentity(): Identity {
  return use(IdentityContext);
}

export function IdentityProvider({
  identity,
  children,
}: {
  identity: Identity | null;
  children: ReactNode;
}): ReactNode {
  return <IdentityContext value={identity ?? NOBODY}>{children}</IdentityContext>;
}
