import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Plus, RefreshCw } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { api } from "@/components/live/api";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import type { Source } from "@/lib/model/records";
import { PARTICIPANT, whyForbidden } from "@/lib/model/requirement";
import { whyFixed, whyNotManageSources, whyNotThroughout } from "@/lib/model/source-rights";
import { hasManifests, SOURCE_TYPES } from "@/lib/model/source-types";
import { PreviewRef } from "./preview-ref";
import { SourceDialog } from "./source-dialog";

export function AddSource(): ReactNode {
  const router = useRouter();
  const forbidden = whyNotManageSources(useIdentity());
  const [adding, setAdding] = useState(false);
  return (
    <>
      <Button variant="primary" disabledReason={forbidden} onClick={() => setAdding(true)}>
        <Plus /> Add source
      </Button>
      {adding && (
        <SourceDialog onClose={() => setAdding(false)} onSaved={({ name }) => router.push(`/sources/${name}`)} />
      )}
    </>
  );
}

export function SourceActions({ source }: { source: Source }): ReactNode {
  const [router, queries] = [useRouter(), useQueryClient()];
  const [doing, setDoing] = useState<"edit" | "delete" | null>(null);
  const params = { name: source.name };
  const show = (fresh: Source): void => void queries.setQueryData(["source", source.name], fresh);
  const refresh = useMutation({ mutationFn: () => api("POST /sources/{name}/refresh", { params }), onSuccess: show });
  const remove = useMutation({
    mutationFn: () => api("DELETE /sources/{name}", { params }),
    onSuccess: () => router.push("/sources"),
  });
  const identity = useIdentity();
  const fixed = whyFixed(source);
  const takesNoPart = whyForbidden(identity, PARTICIPANT, { cluster: source.cluster, source: source.name });
  const close = (): void => setDoing(null);

  return (
    <>
      {source.type === "git" && <PreviewRef name={source.name} forbidden={takesNoPart} />}
      {hasManifests(source) && (
        <Button
          disabledReason={takesNoPart}
          aria-disabled={refresh.isPending}
          onClick={() => !refresh.isPending && refresh.mutate()}
        >
          <RefreshCw /> {refresh.isPending ? "Refreshing…" : "Refresh"}
        </Button>
      )}
      <Button disabledReason={whyNotThroughout(identity, "admin", source) ?? fixed} onClick={() => setDoing("edit")}>
        Edit settings
      </Button>
      <Button
        disabledReason={whyNotManageSources(identity, source.cluster) ?? fixed}
        onClick={() => setDoing("delete")}
      >
        Delete
      </Button>
      {refresh.error && (
        <Notice tone="red" role="alert" title="The source was not refreshed.">
          {refresh.error.message}
        </Notice>
      )}
      {doing === "edit" && (
        <SourceDialog
          source={source}
          onClose={close}
          onSaved={(saved) => {
            show(saved);
            close();
          }}
        />
      )}
      {doing === "delete" && (
        <Dialog
          title={`Delete the source ${source.name}?`}
          onClose={close}
          onSubmit={() => remove.mutate()}
          action={
            <Button type="submit" variant="danger" disabled={remove.isPending}>
              Delete {source.name}
            </Button>
          }
        >
          <p>
            Its rules go, its open reviews are withdrawn and its share links stop working. Its objects stay in the
            cluster. {SOURCE_TYPES[source.type].beforeDelete}
          </p>
          {remove.error && <Notice tone="red" role="alert" title={remove.error.message} />}
        </Dialog>
      )}
    </>
  );
}
