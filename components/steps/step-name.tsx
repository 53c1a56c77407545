import Link from "next/link";
import type { ReactNode } from "react";
import { describeRef } from "@/lib/manifest/identity";
import type { Step } from "@/lib/model/records";

/** A step in a sentence. A hook's name leads to its review. */
export function StepName({ step }: { step: Step }): ReactNode {
  return (
    <>
      {step.title}
      {step.kind === "hook" && step.object && (
        <>
          {" "}
          <ObjectLink step={step} />
        </>
      )}
    </>
  );
}

/** What a step waits for, or why it has failed or was skipped. */
export function StepCause({ step }: { step: Step }): ReactNode {
  return (
    <>
      {step.kind !== "hook" && step.object && (
        <>
          <ObjectLink step={step} />:{" "}
        </>
      )}
      {step.message}
    </>
  );
}

function ObjectLink({ step: { kind, object, reconciliationIds } }: { step: Step }): ReactNode {
  const own = kind === "hook" ? reconciliationIds[0] : undefined;
  return (
    object && (
      <Link href={own ? `/reconciliations/${own}` : `/objects/${object.id}`} prefetch={false}>
        {describeRef(object)}
      </Link>
    )
  );
}
