import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { api } from "@/components/live/api";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { describeRef } from "@/lib/manifest/identity";
import type { Revision, Step } from "@/lib/model/records";
import { whyForbidden } from "@/lib/model/requirement";
import styles from "./steps.module.css";

export type StepPlace = Pick<Revision, "id" | "source" | "cluster" | "namespaces">;

interface Props {
  revision: StepPlace;
  step: Pick<Step, "id" | "kind" | "title" | "object" | "actions">;
}

export function StepActions({ revision, step }: Props): ReactNode {
  const { id, source, cluster, namespaces } = revision;
  const [identity, client] = [useIdentity(), useQueryClient()];
  const [skipping, setSkipping] = useState(false);
  const retry = useMutation({
    mutationFn: () => api("POST /revisions/{id}/steps/{step}/retry", { params: { id, step: step.id } }),
    onSuccess: () => client.invalidateQueries({ queryKey: ["revision", id] }),
  });
  const places = step.kind === "hook" ? [step.object?.namespace ?? null] : namespaces;
  const obstacle = [undefined, ...places]
    .map((namespace) => whyForbidden(identity, "approver", { source, cluster, namespace }))
    .find(Boolean);
  // A failed write is approved again on its row, where a delete can be confirmed by name.
  const mayRetry = step.actions.includes("retry") && step.kind !== "write";
  const maySkip = step.actions.includes("skip");
  if (!mayRetry && !maySkip) return null;

  return (
    <div className={styles.actions}>
      {retry.error && (
        <p role="alert" data-tone="red">
          {retry.error.message}
        </p>
      )}
      {mayRetry && (
        <Button disabled={retry.isPending} disabledReason={obstacle} onClick={() => retry.mutate()}>
          Retry the step
        </Button>
      )}
      {maySkip && (
        <Button disabledReason={obstacle} onClick={() => setSkipping(true)}>
          Skip the step…
        </Button>
      )}
      {skipping && <SkipDialog revision={revision} step={step} onClose={() => setSkipping(false)} />}
    </div>
  );
}

function SkipDialog({ revision: { id }, step, onClose }: Props & { onClose: () => void }): ReactNode {
  const [reason, setReason] = useState("");
  const skip = useMutation({
    mutationFn: () =>
      api("POST /revisions/{id}/steps/{step}/skip", { params: { id, step: step.id }, body: { reason: reason.trim() } }),
    onSuccess: onClose,
  });
  return (
    <Dialog
      title="Skip this step?"
      onClose={onClose}
      onSubmit={() => skip.mutate()}
      action={
        <Button type="submit" variant="danger" disabled={reason.trim() === "" || skip.isPending}>
          Skip and go on
        </Button>
      }
    >
      <p>
        <strong>
          {step.title} {step.kind === "hook" && step.object && describeRef(step.object)}
        </strong>
      </p>
      <p>The approved changes that follow are then written without it. Your reason goes into the history.</p>
      <Input
        aria-label="Reason"
        placeholder="Reason"
        maxLength={4000}
        value={reason}
        onChange={(event) => setReason(event.target.value)}
      />
      {skip.error && <Notice tone="red" role="alert" title={skip.error.message} />}
    </Dialog>
  );
}
