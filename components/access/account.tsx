import type { ReactNode } from "react";
import { describeGrant } from "@/lib/model/may";
import type { Identity } from "@/lib/model/records";
import styles from "./account.module.css";

export function Account({ identity: { name, groups, grants, via } }: { identity: Identity }): ReactNode {
  return (
    <dl className={styles.account}>
      <dt>Signed in as</dt>
      <dd>
        {name} {via.type === "admin-token" && "(with the admin token)"}
      </dd>
      <dt>Groups</dt>
      <dd>{groups.length > 0 ? groups.join(", ") : "None"}</dd>
      <dt>Roles</dt>
      <dd>
        <ul>
          {[...new Set(grants.map(describeGrant))].map((role) => (
            <li key={role}>{role}</li>
          ))}
        </ul>
      </dd>
    </dl>
  );
}
