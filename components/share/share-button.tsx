"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Share2 } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { api } from "@/components/live/api";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { hrefOf } from "@/components/ui/href";
import { Notice } from "@/components/ui/notice";
import { Select } from "@/components/ui/select";
import type { Target } from "@/lib/model/may";
import { PARTICIPANT, whyForbidden } from "@/lib/model/requirement";
import { titleOfFailure } from "../ui/failure";
import { ShareList, type ShareSubject } from "./share-list";
import styles from "./share.module.css";
import { ShownOnce } from "./shown-once";

const HOUR = 60 * 60;
const DAY = 24 * HOUR;
const LIFETIMES = [
  ["1 hour", HOUR],
  ["1 day", DAY],
  ["7 days", 7 * DAY],
  ["30 days", 30 * DAY],
] as const;

/** Opens a dialog that makes, lists and revokes the read-only links to one reconciliation or revision. */
export function ShareButton({ subject, place }: { subject: ShareSubject; place: Partial<Target> }): ReactNode {
  const forbidden = whyForbidden(useIdentity(), PARTICIPANT, place);
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="quiet" disabledReason={forbidden} onClick={() => setOpen(true)}>
        <Share2 />
        Share
      </Button>
      {open && <ShareDialog subject={subject} onClose={() => setOpen(false)} />}
    </>
  );
}

function ShareDialog({ subject, onClose }: { subject: ShareSubject; onClose: () => void }): ReactNode {
  const [expiresInSeconds, setExpiry] = useState(7 * DAY);
  const client = useQueryClient();
  const params = useSearchParams();
  const create = useMutation({
    mutationFn: () => api("POST /shares", { body: { ...subject, expiresInSeconds } }),
    onSuccess: () => client.invalidateQueries({ queryKey: ["shares"] }),
  });

  return (
    <Dialog title="Share a read-only link" closeLabel="Close" onClose={onClose} onSubmit={() => create.mutate()}>
      <p>
        Anyone with the link can read this diff and its present state, without signing in. They cannot decide, or reach
        anything else. Secret values and other credentials are masked. The rest of the object is shown.
      </p>
      <div className={styles.create}>
        <label>
          Expires after
          <Select value={expiresInSeconds} onChange={(event) => setExpiry(Number(event.target.value))}>
            {LIFETIMES.map(([label, seconds]) => (
              <option key={seconds} value={seconds}>
                {label}
              </option>
            ))}
          </Select>
        </label>
        <Button type="submit" variant="primary" disabled={create.isPending}>
          Create link
        </Button>
      </div>
      {create.error && (
        <Notice tone="red" role="alert" title={titleOfFailure(create.error, "No link was made.")}>
          {create.error.message}
        </Notice>
      )}
      {create.data && (
        <ShownOnce
          key={create.data.id}
          label="Link"
          secret={hrefOf(create.data.url, {
            field: params.get("field"),
            view: params.get("view"),
            open: params.getAll("open"),
          })}
        />
      )}
      <ShareList subject={subject} onRevoked={(id) => id === create.data?.id && create.reset()} />
    </Dialog>
  );
}
