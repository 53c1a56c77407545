import { expect, test } from "vitest";
import { reportingPatch, reportUpdate } from "./report-update";

const version = (resourceVersion) => ({ metadata: { resourceVersion } });
const holder = (name) => ({ id: name, source: { name } });

/** The source `ours` patches version 1. Meanwhile the watch shows `seen` to it and to an observer. */
async function reportsOf(answer, seen) {
  const reports = [];
  const context = { fights: { saw: ({ source, writer, after }) => reports.push([source, writer, after]) } };
  const before = version("1");
  await reportingPatch(context, holder("ours"), before, async () => {
    for (const name of ["ours", "observer"]) reportUpdate(context, holder(name), before, seen);
    return answer;
  });
  return reports;
}

test("a write is reported once for each source, and by name for the one that made it", async () => {
  expect(await reportsOf({ kind: "accepted", object: version("2") }, version("2"))).toEqual([
    ["ours", "driftgate", version("2")],
    ["observer", null, version("2")],
  ]);
});

test.each([{ kind: "moved" }, { kind: "accepted", object: version("2") }])(
  "someone else's update is not lost beside a patch that is $kind",
  async (answer) => {
    expect(await reportsOf(answer, version("3"))).toContainEqual(["ours", null, version("3")]);
  },
);
