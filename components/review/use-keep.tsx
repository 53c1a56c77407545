import { Pin } from "lucide-react";
import dynamic from "next/dynamic";
import Link from "next/link";
import { useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { Notice } from "@/components/ui/notice";
import type { ObjectRow } from "@/lib/api/contract";
import { whyForbidden } from "@/lib/api/requirement";
import type { Field, Plan } from "@/lib/plan/plan";

// It brings a YAML printer, which the page does not otherwise wait for.
const KeepDialog = dynamic(() => import("./keep-dialog").then((module) => module.KeepDialog), { loading: () => null });

/** `onKeep` opens the dialog. `keeping` is that dialog, and afterwards a notice of what was kept. */
export function useKeep(
  object: ObjectRow,
  { observed }: Plan,
): { onKeep: (field: Field) => void; keeping: ReactNode; whyNotKeep: string | null } {
  const whyNotKeep = whyForbidden(useIdentity(), "approver", object);
  const [field, setField] = useState<Field>();
  const [kept, setKept] = useState<string>();
  const keeping = (
    <>
      {field && observed && (
        <KeepDialog
          object={object}
          observed={observed}
          field={field}
          onKept={() => {
            setKept(field.path);
            setField(undefined);
          }}
          onClose={() => setField(undefined)}
        />
      )}
      {kept !== undefined && (
        <Notice
          tone="green"
          icon={Pin}
          role="alert"
          title="Kept."
          action={
            <Link href={`/sources/${object.source}`} prefetch={false}>
              See the rules
            </Link>
          }
        >
          A rule now ignores <code>{kept}</code>.
        </Notice>
      )}
    </>
  );
  return { onKeep: setField, keeping, whyNotKeep };
}
