import { useMutation } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { api } from "@/components/live/api";
import { OriginLine } from "@/components/sources/origin-line";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import type { Revision } from "@/lib/model/records";
import { PARTICIPANT, whyForbidden } from "@/lib/model/requirement";

/** Asks for a revision of earlier manifests, and goes to its review. */
export function RollBack({ revision }: { revision: Revision }): ReactNode {
  const { id, source, cluster, rollback } = revision;
  const [router, identity] = [useRouter(), useIdentity()];
  const [asking, setAsking] = useState(false);
  const ask = useMutation({
    mutationFn: (revisionId: string) =>
      api("POST /sources/{name}/rollback", { params: { name: source }, body: { revisionId } }),
    onSuccess: ({ revisionId }) => router.push(`/revisions/${revisionId}`),
  });
  if (!rollback) return null;
  const { to, whyNot } = rollback;

  return (
    <>
      <Button
        disabledReason={whyNot ?? whyForbidden(identity, PARTICIPANT, { cluster, source })}
        onClick={() => setAsking(true)}
      >
        <Undo2 /> Roll back…
      </Button>
      {asking && (
        <Dialog
          title={`Roll ${source} back to ${to.id === id ? "this" : "an earlier"} revision?`}
          onClose={() => setAsking(false)}
          onSubmit={() => ask.mutate(to.id)}
          action={
            <Button type="submit" variant="primary" disabled={ask.isPending || ask.isSuccess}>
              Review the rollback
            </Button>
          }
        >
          <p>
            This revision: <OriginLine origin={to.origin} by={to.createdBy} /> <Age at={to.createdAt} />.
          </p>
          <p>
            This makes a new revision of those manifests. Nothing is written until it is approved, and its page says
            what it cannot undo. It holds until the source’s own objects next change.
          </p>
          {ask.error && <Notice tone="red" role="alert" title={ask.error.message} />}
        </Dialog>
      )}
    </>
  );
}
