import { expect, test } from "vitest";
import { slackMessage } from "./notice";

const HOSTILE = "<!channel> @here <@U123> [click](http://127.0.0.1/) *bold*\n&lt;!everyone&gt;";

test("users' text is only ever plain text, with nothing left that mentions or links", () => {
  const { text, blocks } = slackMessage({
    source: "shop",
    cluster: HOSTILE,
    summary: "A new revision has 2 changes to review.",
    impacts: [],
    url: "https://driftgate.example.com/revisions/1",
    revision: { id: "1", by: HOSTILE, commit: { hash: "0123456789", author: HOSTILE, subject: HOSTILE } },
  });
  const link = "<https://driftgate.example.com/revisions/1|Open in Driftgate>";
  expect(text).toBe(`\`shop\`: A new revision has 2 changes to review. ${link}`);
  expect(blocks.map((block) => block.text.type)).toEqual(["plain_text", "plain_text", "mrkdwn"]);
  expect(blocks[2].text.text).toBe(link);
  for (const block of blocks.slice(0, 2)) expect(block.text.text).toMatch(/^[^<>@&[\n]*bold[^<>@&[\n]*$/);
});

test("the names of objects, fields and writers cannot leave their backticks", () => {
  const hostile = `\`${HOSTILE}`;
  const { text } = slackMessage({
    ...{ event: "drift", source: "shop", cluster: "prod", summary: "Drift.", impacts: [], url: "https://a.example/" },
    objects: [{ object: hostile, verdict: "update", fields: [hostile], fieldCount: 5, writers: [hostile] }],
    objectCount: 3,
    worstImpact: "workload restarts",
  });
  expect(text.split("\n").slice(1)).toEqual([
    expect.stringMatching(/^`[^`<>@&[]* and 4 more, by [^`<>@&[]*`$/),
    "`and 2 more objects`",
    "`Worst impact of putting it back: workload restarts`",
  ]);
});
