import { OctagonAlert, RefreshCcw, ShieldQuestion } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { Plan } from "@/lib/plan/plan";

/** What a reviewer must know before reading the diff, worst first. */
export function Consequences({ plan }: { plan: Plan }): ReactNode {
  const problems = (severity: string): Plan["problems"] => plan.problems.filter((one) => one.severity === severity);
  return (
    <>
      {problems("error").map(({ message, path }, index) => (
        <Notice key={index} tone="red" icon={OctagonAlert} title="Error">
          <Located message={message} path={path} />
        </Notice>
      ))}
      <Impacts plan={plan} />
      {!plan.verified && plan.verdict !== "unknown" && (
        <Notice tone="violet" icon={ShieldQuestion} title="Unverified">
          The API server has not checked this plan, so it may refuse it or change more than is shown.
        </Notice>
      )}
      {problems("warning").map(({ message, path }, index) => (
        <Notice key={index} tone="amber" title="Warning">
          <Located message={message} path={path} />
        </Notice>
      ))}
    </>
  );
}

export function Impacts({ plan }: { plan: Plan }): ReactNode {
  const recreates = plan.verdict === "recreate";
  const forcing = plan.fields.filter((field) => field.class === "immutable");
  return (
    <>
      {recreates && (
        <Notice tone="red" icon={RefreshCcw} title="This object will be deleted and created again,">
          because{" "}
          {forcing.map(({ path }, index) => (
            <Fragment key={path}>
              {index > 0 && ", "}
              <code>{path}</code>
            </Fragment>
          ))}{" "}
          cannot change in place.
        </Notice>
      )}
      {plan.impacts.map(({ message }, index) => (
        <Notice key={index} tone={recreates ? "red" : "amber"} title="Impact">
          {message}
        </Notice>
      ))}
    </>
  );
}

function Located({ message, path }: { message: string; path: string | undefined }): ReactNode {
  if (path === undefined || message.includes(path)) return message;
  return (
    <>
      <code>{path}</code>: {message}
    </>
  );
}
