import { ShieldCheck, Snowflake } from "lucide-react";
import type { ReactNode } from "react";
import { WithinRoles } from "@/components/access/within-roles";
import { ListPage } from "@/components/list/list-page";
import { Empty } from "@/components/ui/empty";
import { Notice } from "@/components/ui/notice";
import type { FreezeWindow, Policy, PolicyList } from "@/lib/model/records";
import { describeFreeze, describeTime } from "@/lib/model/why-not";
import { plural } from "@/lib/text/wording";
import styles from "./policies.module.css";

export function Policies({ items }: PolicyList): ReactNode {
  return (
    <ListPage title="Policies">
      {items.length === 0 ? (
        <Empty icon={ShieldCheck} title="No policies">
          <p>
            One approval is enough for any change. To ask for more, add <code>policies</code> to driftgate.yaml.
          </p>
          <WithinRoles />
        </Empty>
      ) : (
        <p className={styles.muted}>
          Every policy that matches a change applies to it. Where none does, one approval is enough. They are set in
          driftgate.yaml.
        </p>
      )}
      {items.map(({ frozen, ...policy }) => (
        <article key={policy.name} className={styles.policy} aria-label={policy.name}>
          <h2>{policy.name}</h2>
          {policy.description && <p className={styles.muted}>{policy.description}</p>}
          {frozen && (
            <Notice tone="blue" icon={Snowflake}>
              {describeFreeze(frozen)}
            </Notice>
          )}
          <dl>
            <Lines term="Matches" lines={matchOf(policy)} />
            <Lines term="Asks for" lines={demandsOf(policy)} />
            <Lines term="Freezes" lines={policy.freeze?.map(describeWindow) ?? []} />
          </dl>
        </article>
      ))}
    </ListPage>
  );
}

function Lines({ term, lines }: { term: string; lines: ReactNode[] }): ReactNode {
  return (
    lines.length > 0 && (
      <>
        <dt>{term}</dt>
        {lines.map((line, index) => (
          <dd key={index}>{line}</dd>
        ))}
      </>
    )
  );
}

function matchOf({ match }: Policy): ReactNode[] {
  const lists = Object.entries<string[] | undefined>(match).flatMap(([name, values]) =>
    values ? (
      <span key={name}>
        {name} <code>{values.join(", ")}</code>
      </span>
    ) : (
      []
    ),
  );
  return lists.length > 0 ? lists : ["Every change"];
}

function demandsOf(policy: Policy): string[] {
  const { approvals, from, including, notBySubmitter, expiresAfter, automatic, selfHeal } = policy;
  return [
    automatic && "Nobody: it approves automatically",
    automatic &&
      (selfHeal ? "It also undoes changes made in the cluster" : "It leaves changes made in the cluster to people"),
    (approvals ?? from) && `${plural(approvals ?? 1, "approval")}${from ? ` from ${from.join(" or ")}` : ""}`,
    ...(including ?? []).map((group) => `Someone from ${group}`),
    notBySubmitter && "Approval by someone other than the submitter",
    expiresAfter && `Approvals no older than ${expiresAfter}`,
  ].filter((line): line is string => typeof line === "string");
}

function describeWindow(window: FreezeWindow): ReactNode {
  const reason = window.reason ? `: ${window.reason}` : "";
  if (!("cron" in window)) {
    const [from, until] = [window.from, window.until].map((time) => describeTime(new Date(time).toISOString()));
    return `From ${from} until ${until}${reason}`;
  }
  return (
    <>
      For {window.duration} from <code>{window.cron}</code> in {window.timeZone}
      {reason}
    </>
  );
}
