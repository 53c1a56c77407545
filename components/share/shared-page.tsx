"use client";

import { QueryClient, QueryClientProvider, useQuery } from "@tanstack/react-query";
import { Eye } from "lucide-react";
import { useState, type ReactNode } from "react";
import { KeyHelp } from "@/components/keys/key-help";
import { api } from "@/components/live/api";
import { Logo } from "@/components/ui/logo";
import { Notice } from "@/components/ui/notice";
import { parseJson } from "@/lib/manifest/json-text";
import { isApiError } from "@/lib/model/error";
import type { Shared } from "@/lib/model/records";
import { DeadLink } from "./dead-link";
import { Expiry } from "./expiry";
import { SharedReconciliationView } from "./shared-reconciliation";
import { SharedRevisionView } from "./shared-revision";
import styles from "./shared.module.css";

/** The event stream needs a session, so a shared page asks. */
const POLL_MS = 15_000;

interface Props {
  token: string;
  /** Set to show one member of a shared revision. */
  memberId: string | null;
  /** A Shared, as text: React's serialiser would drop `__proto__`, a legal ConfigMap key. */
  initialJson: string;
}

export function SharedPage(props: Props): ReactNode {
  const [client] = useState(
    () => new QueryClient({ defaultOptions: { queries: { gcTime: 0, networkMode: "always", retry: false } } }),
  );
  return (
    <QueryClientProvider client={client}>
      <Following {...props} />
    </QueryClientProvider>
  );
}

function Following({ token, memberId, initialJson }: Props): ReactNode {
  const [seen] = useState(() => parseJson(initialJson) as unknown as Shared);
  const { data: live, error } = useQuery({
    queryKey: ["shared"],
    queryFn: async ({ signal }): Promise<Shared> =>
      memberId === null
        ? api("GET /shared/{token}", { params: { token }, signal })
        : {
            type: "reconciliation",
            expiresAt: seen.expiresAt,
            reconciliation: await api("GET /shared/{token}/reconciliations/{id}", {
              params: { token, id: memberId },
              signal,
            }),
          },
    initialData: seen,
    staleTime: POLL_MS,
    refetchInterval: POLL_MS,
  });
  if (isApiError(error) && error.problem.code === "not-found") return <DeadLink />;

  return (
    <div className={styles.page}>
      <header className={styles.bar}>
        <Logo size={22} />
        <b>Driftgate</b>
        <p>
          <Eye /> Read-only · <Expiry at={seen.expiresAt} />
        </p>
        <KeyHelp />
      </header>
      <main>
        {error && (
          <Notice tone="amber" role="alert" title="The state shown may be out of date.">
            {error.message}
          </Notice>
        )}
        {live.type === "revision" ? (
          <SharedRevisionView token={token} revision={live.revision} />
        ) : (
          <SharedReconciliationView
            reconciliation={live.reconciliation}
            revisionHref={memberId === null ? null : `/share/${token}?open=${encodeURIComponent(memberId)}`}
          />
        )}
      </main>
    </div>
  );
}
