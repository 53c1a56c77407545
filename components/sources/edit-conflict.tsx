import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import type { Source } from "@/lib/model/records";
import { listOf } from "@/lib/text/wording";
import { draftOf, type Draft } from "./draft";

interface Props {
  /** As the form found it, and as it is now. */
  opened: Source;
  current: Source;
  draft: Draft;
  onMerge: (merged: Draft) => void;
}

const changesIn = (now: Draft, before: Draft): [string, string][] =>
  Object.entries(now).filter(([key, text]) => text !== before[key as keyof Draft]);

/** For when someone else has saved the source while this form was open. */
export function EditConflict({ opened, current, draft, onMerge }: Props): ReactNode {
  const [base, theirs] = [draftOf(opened), draftOf(current)];
  const merged = { ...theirs, ...Object.fromEntries(changesIn(draft, base)) };
  const names = changesIn(theirs, base).map(([key]) => key);
  return (
    <Notice
      tone="amber"
      role="alert"
      title="Someone else has changed this source."
      action={<Button onClick={() => onMerge(merged)}>Add their changes to mine</Button>}
    >
      {names.length > 0 && `They changed ${listOf(names)}. `}Where you both changed a field, yours stays.
    </Notice>
  );
}
