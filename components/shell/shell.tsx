"use client";

import { Boxes, Inbox } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import type { Connection } from "@/components/live/follow-changes";
import { useConnection } from "@/components/live/live-provider";
import { Logo } from "@/components/ui/logo";
import type { Tone } from "@/components/ui/tone";
import { Outages } from "./outages";
import styles from "./shell.module.css";
import { SignOut } from "./sign-out";

const SECTIONS = [
  { href: "/", label: "Inbox", icon: Inbox, under: "/reconciliations" },
  { href: "/objects", label: "Objects", icon: Boxes, under: "/objects" },
];

const CONNECTIONS: Record<Connection, { label: string; tone: Tone }> = {
  connecting: { label: "Connecting", tone: "grey" },
  live: { label: "Live", tone: "green" },
  down: { label: "Offline", tone: "amber" },
  "signed-out": { label: "Signed out", tone: "grey" },
};

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const pathname = usePathname();
  const connection = useConnection();
  return (
    <div className={styles.shell}>
      <header className={styles.bar}>
        <Link href="/" prefetch={false} className={styles.brand} aria-label="Driftgate">
          <Logo size={22} />
          <span>Driftgate</span>
        </Link>
        <nav aria-label="Main">
          {SECTIONS.map(({ href, label, icon: Icon, under }) => (
            <Link
              key={href}
              href={href}
              prefetch={false}
              aria-current={pathname === href ? "page" : pathname.startsWith(under)}
            >
              <Icon />
              {label}
            </Link>
          ))}
        </nav>
        <span className={styles.connection} data-tone={CONNECTIONS[connection].tone}>
          {CONNECTIONS[connection].label}
        </span>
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
