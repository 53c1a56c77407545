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
  const messages = plan.impacts.map(({ message }) => message).join(" ");
  if (plan.verdict !== "recreate") {
    return (
      messages && (
        <Notice tone="amber" title="Impact">
          {messages}
        </Notice>
      )
    );
  }
  const forcing = plan.fields.filter((field) => field.class === "immutable");
  return (
    <Notice tone="red" icon={RefreshCcw} title="This needs a recreate,">
      because{" "}
      {forcing.map(({ path }, index) => (
        <Fragment key={path}>
          {index > 0 && ", "}
          <code>{path}</code>
        </Fragment>
      ))}{" "}
      cannot change in place.
      <br />
      {messages}
    </Notice>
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
