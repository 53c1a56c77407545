import { Pin } from "lucide-react";
import dynamic from "next/dynamic";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { Notice } from "@/components/ui/notice";
import type { ObjectRow } from "@/lib/model/records";
import { whyForbidden } from "@/lib/model/requirement";
import { roleToAddRule } from "@/lib/model/source-rights";
import type { Field, Plan } from "@/lib/plan/types";

// It brings a YAML printer, which the page does not otherwise wait for.
const KeepDialog = dynamic(() => import("./keep-dialog").then((module) => module.KeepDialog), { loading: () => null });

/** `onKeep` opens the dialog, and so does `?keep=PATH`. `keeping` is that dialog, and afterwards a notice of what was kept. */
export function useKeep(
  object: ObjectRow,
  plan: Plan,
): { onKeep: (field: Field) => void; keeping: ReactNode; whyNotKeep: string | null } {
  const whyNotKeep = whyForbidden(useIdentity(), roleToAddRule(object.requester !== null), object);
  const asked = useSearchParams().get("keep");
  const [field, setField] = useState(() =>
    whyNotKeep === null ? plan.fields.find(({ path, triggers }) => triggers && path === asked) : undefined,
  );
  function close(): void {
    setField(undefined);
    const address = new URL(location.href);
    address.searchParams.delete("keep");
    if (asked !== null) history.replaceState(null, "", address);
  }
  const [kept, setKept] = useState<string>();
  const keeping = (
    <>
      {field && plan.observed && (
        <KeepDialog
          object={object}
          plan={plan}
          // The link comes from a fight, whose other side may write a new value each time.
          initialScope={field.path === asked ? "field" : "object"}
          field={field}
          onKept={() => {
            setKept(field.path);
            close();
          }}
          onClose={close}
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
          A rule now keeps <code>{kept}</code>.
        </Notice>
      )}
    </>
  );
  return { onKeep: setField, keeping, whyNotKeep };
}
