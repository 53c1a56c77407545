import { OctagonAlert, RefreshCcw, ShieldQuestion } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { whyUnverified, type Impact, type Plan } from "@/lib/plan/types";

const IF_WRITTEN = "If it were written:";

/** What a reviewer must know before reading the diff, worst first. */
export function Consequences({
  plan,
  checked,
  dropped,
}: {
  plan: Plan;
  checked: boolean;
  dropped: boolean;
}): ReactNode {
  const doubt = plan.problems.find(({ code }) => code === "unverified");
  const problems = (severity: string): Plan["problems"] =>
    plan.problems.filter((one) => one.severity === severity && one !== doubt);
  return (
    <>
      {problems("error").map(({ message, path }, index) => (
        <Notice key={index} tone="red" icon={OctagonAlert} title="Error">
          <Located message={message} path={path} />
        </Notice>
      ))}
      <Impacts plan={plan} dropped={dropped} />
      {!plan.verified && !checked && plan.verdict !== "unknown" && (
        <Notice tone="violet" icon={ShieldQuestion} title="Unverified">
          The API server has not checked this plan
          {plan.verdict === "in-sync" ? "." : ", so it may refuse it or change more than is shown."}{" "}
          {doubt && whyUnverified(doubt)}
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

function isRevert({ kind }: Impact): boolean {
  return kind.startsWith("reverts-");
}

/** A plan that is `dropped` will not be written, so it undoes nothing, and the rest is only what a write would do. */
export function Impacts({ plan, dropped = false }: { plan: Plan; dropped?: boolean }): ReactNode {
  // Whether this undoes a hotfix is the first thing to know in an incident.
  const reverts = plan.impacts.filter(isRevert);
  const others = plan.impacts.filter((one) => !isRevert(one));
  const messages = (dropped ? others : [...reverts, ...others]).map((impact, index) => (
    <Fragment key={index}>{reverts.includes(impact) ? <b>{impact.message}</b> : impact.message} </Fragment>
  ));
  if (plan.verdict !== "recreate") {
    return (
      messages.length > 0 && (
        <Notice tone={plan.verdict === "delete" ? "red" : "amber"} title={dropped ? IF_WRITTEN : "Impact"}>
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
      {dropped && messages.length > 0 && `${IF_WRITTEN} `}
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
