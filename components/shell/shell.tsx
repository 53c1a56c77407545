"use client";

import { UserRound } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { KeyHelp } from "@/components/keys/key-help";
import type { Connection } from "@/components/live/follow-changes";
import { useConnection } from "@/components/live/live-provider";
import { Logo } from "@/components/ui/logo";
import type { Tone } from "@/components/ui/tone";
import { Navigation } from "./navigation";
import { Outages } from "./outages";
import styles from "./shell.module.css";
import { SignOut } from "./sign-out";

const CONNECTIONS: Record<Connection, { label: string; tone: Tone }> = {
  connecting: { label: "Connecting", tone: "grey" },
  live: { label: "Live", tone: "green" },
  down: { label: "Offline", tone: "amber" },
  "no-database": { label: "Offline", tone: "red" },
  "signed-out": { label: "Signed out", tone: "grey" },
};

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const { name } = useIdentity();
  const connection = useConnection();
  return (
    <div className={styles.shell}>
      <header className={styles.bar}>
        <Link href="/" prefetch={false} className={styles.brand} aria-label="Driftgate">
          <Logo size={22} />
          <span>Driftgate</span>
        </Link>
        <Navigation />
        <span className={styles.connection} data-tone={CONNECTIONS[connection].tone}>
          <span className={styles.wide}>{CONNECTIONS[connection].label}</span>
        </span>
        <KeyHelp />
        <Link href="/tokens" prefetch={false} className={styles.account} aria-label={`${name}: account and tokens`}>
          <UserRound />
          <span className={styles.wide}>{name}</span>
        </Link>
        {connection !== "signed-out" && <SignOut />}
      </header>
      <main className={styles.main}>
        <div className={styles.outages}>
          <Outages />
        </div>
        {children}
      </main>
    </div>
  );
}
