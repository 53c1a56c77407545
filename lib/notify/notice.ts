import type { NOTICE_EVENTS } from "../config/notifications";
import type { Commit } from "../model/records";
import type { Verdict } from "../plan/types";
import { listOf, plural, shorten } from "../text/wording";

export interface NamedObject {
  /** Such as `Deployment shop/web`. */
  object: string;
  verdict: Verdict;
  /** The first few of `fieldCount`. */
  fields: string[];
  fieldCount: number;
  /** The field managers that caused its drift, or the requester at a gate. */
  writers: string[];
  /** The gravest impact of the write, in fixed words. */
  impact: string | null;
}

/** What a destination is told. It has names, counts and a link, and no field's value. */
export interface Notice {
  id: string;
  event: (typeof NOTICE_EVENTS)[number] | "closed";
  /** For `closed`, the message that it follows up. */
  closes?: Pick<Notice, "id" | "event">;
  at: string;
  cluster: string;
  /** Null for news of the cluster itself. */
  source: string | null;
  /** One sentence, made only of numbers and fixed words. */
  summary: string;
  /** Such as `5 workloads restart`, and likewise fixed. */
  impacts: string[];
  /** The first few of `objectCount`, the gravest first. */
  objects: NamedObject[];
  objectCount: number;
  worstImpact: string | null;
  url: string;
  revision?: { id: string; by: string; commit?: Commit };
}

const TO_FULL_WIDTH = 0xfee0;

/** The body for Slack's incoming webhooks. Servers that know no blocks show `text`. */
export function slackMessage(notice: Notice): object {
  const { source, cluster, summary, impacts, url, revision } = notice;
  const particulars = particularsIn(notice);
  const origin = revision && originOf(revision);
  const lines = [
    `${source ?? "Driftgate"} on ${cluster}: ${summary}`,
    ...particulars,
    impacts.join(", "),
    origin,
  ].filter((line) => line);
  return {
    // Markup is read here, so names stand inside backticks, which they cannot end.
    text: [
      `\`${source ?? "Driftgate"}\`: ${summary} <${url}|Open in Driftgate>`,
      ...particulars.map((line) => `\`${inert(line)}\``),
    ].join("\n"),
    blocks: [
      ...lines.map((line) => ({
        type: "section",
        text: { type: "plain_text", text: inert(line ?? ""), emoji: false },
      })),
      { type: "section", text: { type: "mrkdwn", text: `<${url}|Open in Driftgate>` } },
    ],
    unfurl_links: false,
  };
}

/** A message that waits in the outbox of 0.1.0 has no objects. */
function particularsIn({ event, objects = [], objectCount = 0, worstImpact }: Partial<Notice>): string[] {
  const more = objectCount - objects.length;
  const isOnlyNamed = event === "closed" || event === "revision-failed" || event === "hook-waiting";
  const about = event === "drift" ? "Worst impact of putting it back" : "Worst impact";
  return [
    ...objects.map((object) => (isOnlyNamed ? object.object : describeObject(object, event === "drift"))),
    ...(more > 0 ? [`and ${plural(more, "more object")}`] : []),
    ...(worstImpact ? [`${about}: ${worstImpact}`] : []),
  ];
}

function describeObject({ object, verdict, fields, fieldCount, writers }: NamedObject, isDrift: boolean): string {
  const more = fieldCount > fields.length ? [`${fieldCount - fields.length} more`] : [];
  const what = listOf([...fields, ...more]) || (isDrift && verdict === "create" ? "missing" : verdict);
  return `${object}: ${what}${writers.length > 0 ? `, by ${listOf(writers)}` : ""}`;
}

/** A push may state a commit's hash alone. */
function originOf({ commit, by }: NonNullable<Notice["revision"]>): string {
  if (!commit) return `Pushed by ${by}`;
  return [commit.hash.slice(0, 7), commit.subject, `(${commit.author || `pushed by ${by}`})`].filter(Boolean).join(" ");
}

/** Not every compatible server takes `plain_text` at its word, so what makes a mention or a link gives way to a look-alike. */
function inert(text: string): string {
  const oneLine = shorten(text.replace(/[\p{Cc}\p{Cf}\s]+/gu, " "), 1000);
  return oneLine.replace(/[<>&@[\]`]/g, (mark) => String.fromCharCode(mark.charCodeAt(0) + TO_FULL_WIDTH));
}
