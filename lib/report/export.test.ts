import fc from "fast-check";
import { marked } from "monaco-editor/base/common/marked/marked";
import { expect, test } from "vitest";
import { parseJson } from "../manifest/json-text";
import { compareObjects } from "../plan";
import { exportOf } from "./export";
import { revisionMarkdown } from "./export-markdown";
import { groupChanges } from "./group-changes";
import { changeOf } from "./group-summary";

const URL = "http://localhost/review";
const object = (kind, data, name = "web") => ({ apiVersion: "v1", kind, metadata: { name }, data });

function reconciliationOf(before, after) {
  const [plan] = compareObjects({ desired: [after], observed: before ? [before] : [], rules: [], adopt: [] });
  const address = { ...after, ...after.metadata, namespace: null, cluster: "prod", source: "shop" };
  return { id: after.metadata.name, state: "pending", checkedAt: null, object: address, plan };
}

function revisionOf(reconciliations, unplanned = []) {
  const grouped = groupChanges(reconciliations.map((one) => ({ ...one, change: changeOf(one.plan, (text) => text) })));
  const counts = { update: reconciliations.length, delete: 0 };
  return { source: "shop", cluster: "prod", current: true, counts, reconciliations, unplanned, ...grouped };
}

const change = (from, to, name) => reconciliationOf(object("ConfigMap", from, name), object("ConfigMap", to, name));

test("a Secret has no command or patch, and no other export holds its values", () => {
  const secret = reconciliationOf(object("Secret", { key: btoa("before") }), object("Secret", { key: btoa("after!") }));
  for (const format of ["kubectl", "patch"]) {
    expect(exportOf(secret, format, URL)).toEqual({ kind: "refused", reason: expect.stringContaining("masked") });
  }
  for (const format of ["json", "markdown"]) {
    const { text } = exportOf(secret, format, URL);
    expect(text).toContain("<masked, changed>");
    expect(text).not.toMatch(new RegExp(`${btoa("before")}|${btoa("after!")}`));
  }
});

test("a create has neither a patch nor a command", () => {
  const create = reconciliationOf(null, object("ConfigMap", {}));
  expect(["patch", "kubectl"].map((format) => exportOf(create, format, URL).kind)).toEqual(["refused", "refused"]);
});

test("no command is offered that the API server would find too large", () => {
  const { reason } = exportOf(change({ a: "\n".repeat(900_000) }, { a: "\t".repeat(900_000) }), "kubectl", URL);
  expect(reason).toContain("larger than the API server accepts");
});

test("the patch and the plan keep 64-bit integers", () => {
  const one = reconciliationOf(object("Thing", { id: 1 }), object("Thing", { id: 9007199254740993n }));
  expect(parseJson(exportOf(one, "json", URL).text)).toEqual(one.plan);
  expect(exportOf(one, "patch", URL).text).toContain("9007199254740993");
});

test("a revision's summary gives identical changes once", () => {
  const text = revisionMarkdown(revisionOf(["a", "b", "c"].map((name) => change({ v: "1" }, { v: "2" }, name))), URL);
  expect(text).toContain("update `ConfigMap a`, `ConfigMap b` and `ConfigMap c`");
  expect(text.match(/^- `data\.v`.*/gm)).toEqual(['- `data.v` changed: `"1"` → `"2"`']);
});

test("a revision's summary says what has become of it", () => {
  const [one, other] = ["a", "b"].map((name) => change({ v: "1" }, { v: "2" }, name));
  expect(revisionMarkdown(revisionOf([one, other]), URL)).toMatch(/Changes: 2 pending[^]*Unverified/);

  const checkedAt = "2026-01-01T00:00:00Z";
  const decided = revisionOf([
    { ...one, checkedAt, state: "applied" },
    { ...other, checkedAt, state: "rejected" },
  ]);
  const text = revisionMarkdown({ ...decided, current: false }, URL);
  expect(text).toMatch(/has replaced this one[^]*Changes: 1 applied · 1 rejected/);
  expect(text).not.toMatch(/unverified/i);
});

test("users' text makes no markup, link or mention", () => {
  const pieces = ["`", "``", "|", "\n", "\n\n", "\r", " ", "\\", "<img src=x>", "[a](b)", "@all", "#1", "www.a.test"];
  const hostile = fc
    .array(fc.constantFrom(...pieces, "**", "_", "~~", "- ", "1. ", "# ", "(", ")", ".", "&lt;", ":x:", "word"))
    .map((parts) => `${parts.join("")}x`);

  function outline(text) {
    const one = change({ [text]: text }, { [text]: `${text}!` }, text);
    one.plan.impacts = [{ kind: "restart", message: text, paths: [] }];
    one.plan.problems = [{ severity: "warning", message: text }];
    const revision = revisionOf([one], [{ ...one.object, verdict: "invalid", summary: text }]);
    revision.impacts = [{ risk: "routine", message: text }];
    const html = marked.parse(`${exportOf(one, "markdown", URL).text}\n${revisionMarkdown(revision, URL)}`);
    const outsideCode = html.replace(/<code>.*?<\/code>/g, "");
    expect(outsideCode).not.toMatch(/[@#`]|www\.|:x:/);
    return outsideCode.match(/<[^>]*>/g);
  }

  const plain = outline("plain");
  fc.assert(
    fc.property(hostile, (text) => void expect(outline(text)).toEqual(plain)),
    { seed: 1, numRuns: 300 },
  );
});

test("a summary fits in a comment, and says what it left out", () => {
  const data = (value) => Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`key-${n}`, value.repeat(50)]));
  const one = change(data("a"), data("b"));
  const revision = revisionOf([one]);
  const groups = Array(200).fill(revision.groups[0]);

  for (const text of [exportOf(one, "markdown", URL).text, revisionMarkdown({ ...revision, groups }, URL)]) {
    expect(text.length).toBeLessThan(65_536);
    expect(text).toMatch(/\d+ more (line|group)s left out.*\(<http:\/\/localhost\/review>\)\n$/);
  }
});
