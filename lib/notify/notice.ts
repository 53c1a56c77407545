import type { NOTICE_EVENTS } from "../config/notifications";
import type { Commit } from "../model/records";
import { shorten } from "../text/wording";

/** What a destination is told. It has counts and a link, and nothing of any object's content. */
export interface Notice {
  event: (typeof NOTICE_EVENTS)[number];
  at: string;
  cluster: string;
  /** Null for news of the cluster itself. */
  source: string | null;
  /** One sentence, made only of numbers and fixed words. */
  summary: string;
  /** Such as `5 workloads restart`, and likewise fixed. */
  impacts: string[];
  url: string;
  revision?: { id: string; by: string; commit?: Commit };
}

const TO_FULL_WIDTH = 0xfee0;

/** The body for Slack's incoming webhooks. Servers that know no blocks show `text`. */
export function slackMessage({ source, cluster, summary, impacts, url, revision }: Notice): object {
  const origin = revision && originOf(revision);
  const lines = [`${source ?? "Driftgate"} on ${cluster}: ${summary}`, impacts.join(", "), origin].filter(
    (line) => line,
  );
  return {
    // Markup is read here, so it holds only a source's name, whose characters are harmless inside backticks.
    text: `\`${source ?? "Driftgate"}\`: ${summary} <${url}|Open in Driftgate>`,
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

/** A push may state a commit's hash alone. */
function originOf({ commit, by }: NonNullable<Notice["revision"]>): string {
  if (!commit) return `Pushed by ${by}`;
  return [commit.hash.slice(0, 7), commit.subject, `(${commit.author || `pushed by ${by}`})`].filter(Boolean).join(" ");
}

/** Not every compatible server takes `plain_text` at its word, so what makes a mention or a link gives way to a look-alike. */
function inert(text: string): string {
  const oneLine = shorten(text.replace(/[\p{Cc}\p{Cf}\s]+/gu, " "), 500);
  return oneLine.replace(/[<>&@[\]]/g, (mark) => String.fromCharCode(mark.charCodeAt(0) + TO_FULL_WIDTH));
}
