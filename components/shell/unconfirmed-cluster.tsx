import { useMutation, useQueryClient } from "@tanstack/react-query";
import { ServerCrash } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { api } from "@/components/live/api";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { TypeToConfirm } from "@/components/ui/type-to-confirm";
import { whyNotManageSources } from "@/lib/model/source-rights";

export function UnconfirmedCluster({ name, problem }: { name: string; problem: string }): ReactNode {
  const forbidden = whyNotManageSources(useIdentity(), name);
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Notice
        tone="red"
        icon={ServerCrash}
        role="alert"
        title={`Cluster ${name} needs confirming.`}
        action={
          <Button disabledReason={forbidden} onClick={() => setAsking(true)}>
            Confirm…
          </Button>
        }
      >
        {problem}
      </Notice>
      {isAsking && <ConfirmDialog name={name} onClose={() => setAsking(false)} />}
    </>
  );
}

function ConfirmDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const queries = useQueryClient();
  const [typed, setTyped] = useState("");
  const confirm = useMutation({
    mutationFn: () => api("POST /clusters/{name}/confirm", { params: { name } }),
    onSuccess: () => queries.invalidateQueries({ queryKey: ["overview"] }).then(onClose),
  });
  return (
    <Dialog
      title={`Is this the right cluster for ${name}?`}
      onClose={onClose}
      onSubmit={() => confirm.mutate()}
      action={
        <Button type="submit" variant="danger" disabled={typed !== name || confirm.isPending}>
          Confirm the cluster
        </Button>
      }
    >
      <p>
        Every source of {name} is planned against the cluster that answers now. All approvals given so far are void, and
        what an automatic policy covers is written at once, Secrets included.
      </p>
      <p>If the kubeconfig is wrong, cancel, correct it and restart Driftgate.</p>
      <TypeToConfirm name={name} typed={typed} onChange={setTyped} />
      {confirm.error && <Notice tone="red" role="alert" title={confirm.error.message} />}
    </Dialog>
  );
}
