import { join } from "node:path";
import { pino } from "pino";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openTestStore } from "../../e2e/support/database";
import { FORGE_TOKEN, playForge } from "../../e2e/support/played-forge";
import { previewed } from "../../e2e/support/previewed";
import { writeFiles } from "../../e2e/support/repository";
import { folderForTest } from "../../e2e/support/test-folder";
import { until } from "../../e2e/support/until";
import { ApiError } from "../model/error";
import { sourceSettingsSchema } from "../model/records";
import { pullRequestHandlers, pokePullRequests } from "../operations/pull-requests";
import { listAudit } from "../store/audit";
import { hasPreview, savePreview } from "../store/previews";
import { addRevision } from "../store/revisions";
import { saveSource } from "../store/sources";
import { MARKER } from "./comment";
import { startFollower } from "./follower";

const [A, B, C] = ["a", "b", "c"].map((digit) => digit.repeat(40));
const map = (name, data) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name, namespace: "shop" }, data });

function planned(source, manifests, more?) {
  const objects = manifests.map((each) => previewed(each, map(each.metadata.name, {}), more));
  return { kind: "planned", manifests, trial: { source, cluster: "prod", objects, flags: [] } };
}

/** A real store and follower. The sources `eu` and `us` are on two clusters, whose engines answer with `scene.answer`. */
async function start(kind) {
  const [forge, dir] = [await playForge(kind), folderForTest()];
  const store = await openTestStore(dir);
  writeFiles(dir, { token: FORGE_TOKEN });
  const bot = { type: "token", url: `${forge.url}/team`, token: { file: join(dir, "token") } };
  const fetching = { roots: [], remotes: [], credentials: { bot } };
  const pullRequests = { forge: kind, credential: "bot", apiUrl: forge.apiUrl };
  const settings = sourceSettingsSchema.parse({ type: "git", url: `${forge.url}/team/fleet.git`, pullRequests });
  const state = { keptRules: [], declaredIn: null, revisionId: null, checkedAt: null, lastError: null };
  const sourceOf = (name) => ({ ...settings, ...state, name, cluster: name });
  for (const name of ["eu", "us"]) await store.transaction((transaction) => saveSource(transaction, sourceOf(name)));

  const as = (grant) => ({
    store,
    seen: store,
    fetching,
    caller: { name: "tester", person: "tester", grants: [grant] },
  });
  let stop;
  const scene = {
    ...{ forge, store, sourceOf, asked: [] },
    answer: (source, commit) => planned(source, [map("web", { head: commit.slice(0, 3) })]),
    poke: () => pokePullRequests({ store, fetching }, ["eu"]),
    page: (name = "eu") => pullRequestHandlers.listPullRequests.run({ ...as({ role: "admin" }), params: { name } }),
    ask: (commit, grant = { role: "approver" }) =>
      pullRequestHandlers.previewFork.run({ ...as(grant), params: { name: "eu", number: "1" }, body: { commit } }),
    comment: (text, number = 1) =>
      until(`a comment with ${text}`, () => forge.own(number).find(({ body }) => body.includes(text))),
    status: (commit, state) => until(`the status ${state}`, () => forge.statusOf(commit)?.state.startsWith(state)),
    async follow() {
      await stop?.();
      const preview = async (source, _, commit) => (scene.asked.push(commit), scene.answer(source, commit));
      const engines = { preview, refresh: async () => undefined };
      const [log, origin] = [pino({ level: "error" }), "https://driftgate.example.test"];
      stop = await startFollower({ store, engines, access: fetching, log, origin, paceMs: 10 });
    },
  };
  onTestFinished(async () => {
    vi.useRealTimers();
    await stop?.();
    await store.close();
    expect(forge.breaches).toEqual([]);
  });
  return scene;
}

function revise({ store, sourceOf }, hash) {
  const origin = { type: "git", renderer: "plain", commit: { hash, author: "", subject: "" } };
  const revision = { id: "r1", contentHash: "", origin, by: "author" };
  return store.transaction((transaction) => addRevision(transaction, sourceOf("eu"), revision));
}

const skipAhead = (ms) => vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + ms, shouldAdvanceTime: true });
const isNewComment = ({ method, path }) => method === "POST" && /(comments|notes)$/.test(path);

describe.each(["github", "gitlab"])("%s", (kind) => {
  test("one comment for two clusters follows pushes, a restart and the merge", async () => {
    const scene = await start(kind);
    const { forge, store } = scene;
    for (let number = 200; number > 90; number--) forge.open(number, C, { base: "elsewhere" });
    const pull = forge.open(1, A);
    for (let count = 0; count < 120; count++) forge.addComment(1, 1, `${MARKER} Not Driftgate's`);
    await scene.follow();
    const { id, body } = await scene.comment('"aaa"');
    expect(body).toMatch(/\*\*`eu`\*\* on cluster[^]*\*\*`us`\*\*[^]*In `eu` and `us`[^]*\/previews\//);
    await scene.status(A, "success");

    await scene.follow();
    pull.commit = B;
    await scene.poke();
    await scene.comment('"bbb"');
    expect(scene.asked).toEqual([A, A, B, B]);

    await revise(scene, C);
    Object.assign(pull, { state: "merged", mergeCommit: C, mergedAt: new Date().toISOString() });
    // No webhook comes, and the source loads the merge first.
    scene.answer = () => ({ kind: "untouched" });
    await store.transaction((transaction) => saveSource(transaction, { ...scene.sourceOf("eu"), revisionId: "r1" }));
    expect((await scene.comment("/revisions/r1>) ended **healthy**")).body).toContain("no new revision");
    expect(forge.own(1)).toMatchObject([{ id, body: expect.stringContaining('"bbb"') }]);
    expect(forge.statusOf(C)).toBeUndefined();
  });

  test("no change gets no comment, and a refusal or a rendering error fails the status", async () => {
    const scene = await start(kind);
    const { forge } = scene;
    const refusal = { verdict: "invalid", problems: [{ severity: "error", message: "live-text" }] };
    scene.answer = (source, commit) =>
      commit === A || source === "us"
        ? { kind: "untouched" }
        : commit === B
          ? planned(source, [map("web", { a: "1" })], refusal)
          : { kind: "failed", cause: "render", message: "live-text" };
    [A, B, C].forEach((commit, index) => forge.open(index + 1, commit));
    await scene.follow();
    await Promise.all([scene.status(A, "success"), scene.status(B, "fail"), scene.status(C, "fail")]);
    expect(forge.own(1)).toEqual([]);
    await Promise.all([scene.comment("**Refused:**", 2), scene.comment("does not render", 3)]);
    expect(JSON.stringify([forge.comments, forge.statuses])).not.toContain("live-text");
    expect((await scene.page()).items[0]).toMatchObject({ number: 3, state: "failed", problem: "live-text" });

    forge.pulls[1].commit = A;
    await scene.poke();
    await scene.comment("It changes no object", 2);
  });

  test("one that is opened and merged between two listings gets its comment", async () => {
    const scene = await start(kind);
    const { forge } = scene;
    await scene.follow();
    await until("a listing", async () => (await scene.page()).checkedAt);
    await revise(scene, C);
    forge.open(1, A, { state: "merged", mergeCommit: C, mergedAt: "2020-01-01T00:00:00Z" });
    forge.open(2, B, { state: "merged", mergeCommit: C, mergedAt: new Date().toISOString() });
    await scene.poke();
    await scene.comment("/revisions/r1", 2);
    expect(forge.comments).toHaveLength(1);
  });

  test("a fork is previewed only at the commit, and for the sources, that an approver asked for", async () => {
    const scene = await start(kind);
    const pull = scene.forge.open(1, A, { isFork: true });
    await scene.follow();
    await scene.status(A, "pending");
    expect([scene.asked, scene.forge.comments]).toEqual([[], []]);
    await expect(scene.ask(B)).rejects.toMatchObject({ problem: { status: 409 } });
    await scene.ask(A, { role: "approver", sources: ["eu"] });
    await scene.comment('"aaa"');
    expect((await scene.page("us")).items).toMatchObject([{ state: "needs-approver" }]);
    expect((await listAudit(scene.store, { limit: 10 })).items).toMatchObject([{ type: "fork-previewed", message: A }]);

    pull.commit = B;
    await scene.poke();
    expect((await scene.comment("`bbbbbbb`")).body).toContain("only when an approver asks");
    await scene.status(B, "pending");
    expect(scene.asked).toEqual([A]);
  });

  test("closing one ends its pending status, unless an open one has the same commit", async () => {
    const scene = await start(kind);
    const closing = [A, B].map((commit, index) => scene.forge.open(index + 1, commit, { isFork: true }));
    scene.forge.open(3, A, { isFork: true });
    await scene.follow();
    await Promise.all([scene.status(A, "pending"), scene.status(B, "pending")]);
    for (const pull of closing) pull.state = "closed";
    await scene.poke();
    await scene.status(B, kind === "github" ? "error" : "canceled");
    expect(scene.forge.statusOf(B).description).toBe("It was closed before it was previewed");
    expect(scene.forge.statusOf(A).state).toBe("pending");

    for (const pull of closing) pull.state = "open";
    await scene.poke();
    await scene.status(B, "pending");
  });

  test("a huge change fits, and says what it left out", async () => {
    const scene = await start(kind);
    const many = (source) =>
      Array.from({ length: 400 }, (_, n) => ({ ...map(`m${n}`, { a: `${source}${n}`.repeat(20) }), kind: `K${n}` }));
    scene.answer = (source) => planned(source, many(source));
    scene.forge.open(1, A);
    await scene.follow();
    const { body } = await scene.comment("Too long for a comment");
    const left = Number(/(\d+) more groups of changes left out/.exec(body)[1]);
    expect(body.match(/^#### /gm).length + left).toBe(800);
    expect(body.match(/\/previews\//g)).toHaveLength(2);
  });

  test("a rate limit is waited out, also across a restart", async () => {
    const scene = await start(kind);
    const { forge } = scene;
    const reset = String(Math.ceil(Date.now() / 1000) + 600);
    const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset };
    const limited = kind === "github" ? [403, {}, spent] : [429, {}, { "retry-after": "600" }];
    forge.intercept = (request) => (isNewComment(request) ? limited : undefined);
    forge.open(1, A);
    await scene.follow();
    await until("the page to say so", async () => (await scene.page()).problem?.includes("rate limit"));
    forge.intercept = undefined;
    const before = forge.requests.length;
    await scene.follow();
    await scene.poke();
    skipAhead(500_000);
    await new Promise((resolve) => setTimeout(resolve, 200));
    expect(forge.requests).toHaveLength(before);
    skipAhead(110_000);
    await scene.comment('"aaa"');
    expect((await scene.page()).problem).toBeNull();
  });

  test("a write that lands after its error leaves one comment, with the newest text", async () => {
    const scene = await start(kind);
    const { forge } = scene;
    let late;
    forge.intercept = (request, serve) => (isNewComment(request) && !late ? ((late = serve), [502, {}]) : undefined);
    const pull = forge.open(1, A);
    await scene.follow();
    await until("the page to say so", async () => (await scene.page()).items[0]?.problem?.includes("502"));
    pull.commit = B;
    await scene.poke();
    await scene.comment('"bbb"');
    await scene.status(B, "success");
    late();
    expect(forge.own(1)).toHaveLength(2);
    skipAhead(180_000);
    await until("one to be left", () => forge.own(1).length === 1);
    expect(forge.own(1)[0].body).toContain('"bbb"');
  });
});

test("a slow preview of an older head is dropped, and an outage of the cluster is outlasted", async () => {
  const scene = await start("gitlab");
  const { forge, answer } = scene;
  let release;
  const held = new Promise((resolve) => (release = resolve));
  let isDown = true;
  scene.answer = async (source, commit) => {
    if (commit === A && source === "eu") await held;
    if (commit === B && source === "us" && isDown) throw new ApiError("unavailable", "The cluster is down.");
    return answer(source, commit);
  };
  const pull = forge.open(1, A);
  await scene.follow();
  await scene.status(A, "pending");
  pull.commit = B;
  await scene.poke();
  await until("the page to say so", async () => (await scene.page("us")).items[0].problem === "The cluster is down.");
  release();
  expect((await scene.comment("could not be previewed just now")).body).toContain('"bbb"');
  await scene.status(B, "pending");
  isDown = false;
  await scene.status(B, "success");
  expect(forge.own(1)).toHaveLength(1);
  expect(forge.own(1)[0].body).not.toMatch(/aaa|just now/);
  expect(forge.statusOf(A).state).toBe("pending");
});

test("changes that the base branch has made meanwhile leave the comment", async () => {
  const scene = await start("gitlab");
  scene.forge.open(1, A);
  await scene.follow();
  await scene.comment('"aaa"');
  scene.answer = () => ({ kind: "untouched" });
  for (const source of ["eu", "us"].map(scene.sourceOf))
    await scene.store.transaction((transaction) => saveSource(transaction, { ...source, revisionId: "r1" }));
  expect((await scene.comment("It changes no object")).body).not.toContain('"aaa"');
});

test("a last push that is merged unseen still links to its revision, though another commit followed", async () => {
  const scene = await start("gitlab");
  const pull = scene.forge.open(1, A);
  await scene.follow();
  await scene.comment('"aaa"');
  const mergedAt = new Date().toISOString();
  await revise(scene, "d".repeat(40));
  Object.assign(pull, { commit: B, state: "merged", mergeCommit: C, mergedAt });
  await scene.poke();
  expect((await scene.comment("is merged")).body).toContain("/revisions/r1");
});

test("a reason that quotes only the repository is shown, and another base ends the failure", async () => {
  const scene = await start("gitlab");
  scene.answer = () => ({ kind: "failed", cause: "render", message: "@all.yaml:\n/merge", isPublic: true });
  const pull = scene.forge.open(1, A);
  await scene.follow();
  await Promise.all([scene.comment("`@all.yaml: /merge`"), scene.status(A, "fail")]);
  pull.base = "elsewhere";
  await scene.poke();
  await scene.status(A, "success");
});

test("the preview to which a comment links outlasts a hundred newer ones", async () => {
  const scene = await start("gitlab");
  const { store } = scene;
  scene.forge.open(1, A);
  await scene.follow();
  await scene.comment('"aaa"');
  const saved = [];
  for (let count = 0; count <= 100; count++)
    saved.push(await store.transaction((transaction) => savePreview(transaction, { source: "eu" }, "someone")));
  const { previewId } = (await scene.page()).items[0];
  expect([await hasPreview(store, previewId), await hasPreview(store, saved[0].id)]).toEqual([true, false]);
});

test("a redirect is not followed, and one locked pull request holds up no other", async () => {
  const scene = await start("gitlab");
  const { forge } = scene;
  forge.intercept = () => [301, {}, { location: `${forge.url}/moved` }];
  forge.open(1, A);
  forge.open(2, B);
  await scene.follow();
  await until("the page to say so", async () => (await scene.page()).problem?.includes("Redirects"));
  forge.intercept = ({ method, path }) => (method === "POST" && path.endsWith("/2/notes") ? [403, {}] : undefined);
  await Promise.all([scene.comment('"aaa"'), scene.status(B, "success")]);
  expect(forge.requests.map(({ path }) => path)).not.toContain("/moved");
  await until("the page to say so", async () => (await scene.page()).items[0].problem?.includes("scopes"));
});
