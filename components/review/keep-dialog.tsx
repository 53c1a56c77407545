import { useMutation, useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api } from "@/components/live/api";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Dialog } from "@/components/ui/dialog";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { Select } from "@/components/ui/select";
import type { KeepRequest, ObjectRow } from "@/lib/model/records";
import type { Field, Plan } from "@/lib/plan/types";
import type { Rule } from "@/lib/rules/rule";
import { titleOfFailure } from "../ui/failure";
import { KeepPreview } from "./keep-preview";
import styles from "./keep.module.css";
import { snippetOf } from "./snippet";

const UNSAVED = "No rule was saved.";
const HOUR = 3_600_000;
const LIFETIMES = [
  ["Never", 0],
  ["In 4 hours", 4 * HOUR],
  ["In 1 day", 24 * HOUR],
  ["In 7 days", 7 * 24 * HOUR],
  ["In 30 days", 30 * 24 * HOUR],
] as const;

interface Props {
  object: ObjectRow;
  plan: Plan;
  field: Field;
  initialScope: KeepRequest["scope"];
  onKept: () => void;
  onClose: () => void;
}

/** The two ways to keep what the cluster has: a keep rule, or the value in the manifest. */
export function KeepDialog({ object, plan, field, initialScope, onKept, onClose }: Props): ReactNode {
  const [scope, setScope] = useState(initialScope);
  const [reason, setReason] = useState("");
  const [lifetime, setLifetime] = useState(0);
  const params = { name: object.source };
  const body = { objectId: object.id, path: field.path, scope };
  const preview = useQuery({
    queryKey: ["keep", body],
    queryFn: ({ signal }) => api("POST /sources/{name}/rules/preview", { params, body, signal }),
  });
  const save = useMutation({
    mutationFn(rule: Rule) {
      const expiresAt = lifetime > 0 ? new Date(Date.now() + lifetime).toISOString() : undefined;
      return api("POST /sources/{name}/rules", { params, body: { rule, reason, expiresAt } });
    },
    onSuccess: onKept,
  });
  const error = preview.error ?? save.error;
  const atGate = object.requester !== null;
  const scopes = [
    ["object", `This value only, in this ${object.kind}`],
    ["field", `Any value in this ${object.kind}`],
    ["kind", `Any value in every ${object.kind} in source ${object.source}`],
    ...(field.manager && !atGate
      ? [["manager", `Every field set by ${field.manager} in source ${object.source}`] as const]
      : []),
  ] as const;

  return (
    <Dialog
      title="Keep the cluster's value"
      onClose={onClose}
      onSubmit={() => preview.data && save.mutate(preview.data.rule)}
      action={
        <Button type="submit" variant="primary" disabled={!preview.data || save.isPending}>
          Save rule
        </Button>
      }
    >
      <fieldset className={styles.scopes}>
        <legend>
          Stop {atGate ? "holding" : "reverting"} <code>{field.path}</code> with a rule that allows:
        </legend>
        {scopes.map(([value, label]) => (
          <label key={value}>
            <input type="radio" name="scope" checked={value === scope} onChange={() => setScope(value)} />
            {label}
          </label>
        ))}
      </fieldset>
      <div className={styles.preview} aria-live="polite">
        {preview.isPending && "Finding what this would silence…"}
        {preview.data && <KeepPreview key={scope} {...preview.data} atGate={atGate} />}
        {error && (
          <Notice tone="red" role="alert" title={preview.error ? UNSAVED : titleOfFailure(error, UNSAVED)}>
            {error.message}
          </Notice>
        )}
      </div>
      <div className={styles.terms}>
        <label>
          Reason
          <Input
            required
            pattern=".*\S.*"
            maxLength={4000}
            value={reason}
            onChange={({ target }) => setReason(target.value)}
          />
        </label>
        <label>
          Expires
          <Select value={lifetime} onChange={({ target }) => setLifetime(Number(target.value))}>
            {LIFETIMES.map(([label, length]) => (
              <option key={length} value={length}>
                {label}
              </option>
            ))}
          </Select>
        </label>
      </div>
      {!atGate && <Snippet plan={plan} field={field} />}
    </Dialog>
  );
}

function Snippet({ plan, field }: Pick<Props, "plan" | "field">): ReactNode {
  const [snippet] = useState(() => snippetOf(plan, field));
  return (
    <div className={styles.snippet}>
      <h3>Or carry it back to the manifest, as a patch</h3>
      {snippet.kind === "refused" ? (
        <p>{snippet.reason}</p>
      ) : (
        <>
          <CopyButton label="Copy snippet" textOf={() => snippet.text} />
          <pre role="group" aria-label="Snippet" tabIndex={0}>
            {snippet.text}
          </pre>
        </>
      )}
    </div>
  );
}
