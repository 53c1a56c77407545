import { useMutation } from "@tanstack/react-query";
import { GitBranch } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { api } from "@/components/live/api";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";

export function PreviewRef({ name, forbidden }: { name: string; forbidden: string | null }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button disabledReason={forbidden} onClick={() => setOpen(true)}>
        <GitBranch /> Preview a branch
      </Button>
      {isOpen && <RefDialog name={name} onClose={() => setOpen(false)} />}
    </>
  );
}

function RefDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const router = useRouter();
  const [ref, setRef] = useState("");
  const preview = useMutation({
    mutationFn: () => api("POST /sources/{name}/previews", { params: { name }, query: { ref: ref.trim() }, body: "" }),
  });
  const isBusy = preview.isPending || preview.isSuccess;
  // Given to `mutate`, it does not run once the dialog has been closed.
  const start = (): void => preview.mutate(undefined, { onSuccess: ({ id }) => router.push(`/previews/${id}`) });
  return (
    <Dialog
      title="Preview a branch"
      onClose={onClose}
      onSubmit={() => !isBusy && start()}
      action={
        <Button type="submit" variant="primary" aria-disabled={isBusy}>
          {isBusy ? "Planning…" : "Preview"}
        </Button>
      }
    >
      <p>See what merging it into this source would do to the cluster. Nothing is written.</p>
      <Input
        aria-label="Branch, tag or commit"
        placeholder="Branch, tag or commit"
        required
        spellCheck={false}
        autoCapitalize="none"
        value={ref}
        onChange={(event) => setRef(event.target.value)}
      />
      {preview.error && (
        <Notice tone="red" role="alert" title="There is no preview.">
          {preview.error.message}
        </Notice>
      )}
    </Dialog>
  );
}
