import { useMutation, useQueryClient } from "@tanstack/react-query";
import { MessageSquare } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { useKeys } from "@/components/keys/use-keys";
import { api } from "@/components/live/api";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import type { Reconciliation } from "@/lib/model/records";
import { PARTICIPANT, whyForbidden } from "@/lib/model/requirement";
import { titleOfFailure } from "../ui/failure";
import { Discussion } from "./discussion";
import styles from "./review.module.css";

/** A button that opens the whole discussion. A draft outlasts closing it. */
export function Comments({ reconciliation }: { reconciliation: Reconciliation }): ReactNode {
  const { id, comments, decisions } = reconciliation;
  const [open, setOpen] = useState(false);
  const [draft, setDraft] = useState("");
  const client = useQueryClient();
  const post = useMutation({
    mutationFn: () => api("POST /reconciliations/{id}/comments", { params: { id }, body: { comment: draft } }),
    onSuccess: () => {
      setDraft("");
      return client.invalidateQueries({ queryKey: ["reconciliation", id] });
    },
  });
  const forbidden = whyForbidden(useIdentity(), PARTICIPANT, reconciliation.object);
  const isReady = forbidden === null && draft.trim() !== "" && !post.isPending;
  const count = comments.length + decisions.filter(({ comment }) => comment).length;
  useKeys("Review", [{ keys: ["c"], label: "Comment", run: () => setOpen(true) }]);

  return (
    <>
      <Button variant="quiet" onClick={() => setOpen(true)}>
        <MessageSquare />
        Comments {count > 0 && <b>{count}</b>}
      </Button>
      {open && (
        <Dialog
          title="Comments"
          closeLabel="Close"
          onClose={() => setOpen(false)}
          onSubmit={() => isReady && post.mutate()}
          action={
            <Button type="submit" variant="primary" disabled={!isReady} disabledReason={forbidden}>
              Add comment
            </Button>
          }
        >
          <Discussion reconciliation={reconciliation} />
          <textarea
            className={styles.draft}
            aria-label="New comment"
            placeholder={forbidden ?? "What should the next reader know? A comment decides nothing."}
            disabled={forbidden !== null}
            rows={3}
            maxLength={4000}
            value={draft}
            onChange={({ target }) => setDraft(target.value)}
            onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
              key === "Enter" && (ctrlKey || metaKey) && currentTarget.form?.requestSubmit()
            }
          />
          {post.error && (
            <Notice tone="red" role="alert" title={titleOfFailure(post.error, "The comment was not saved.")}>
              {post.error.message}
            </Notice>
          )}
        </Dialog>
      )}
    </>
  );
}
