import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

export const FORGE_TOKEN = "forge-token-1234";
export const BOT = 7;

const githubPull = ({ number, commit, base, isFork, state, mergeCommit, mergedAt = null }) => ({
  ...{ number, title: `Change ${number}`, html_url: `https://git.example.test/team/fleet/pull/${number}` },
  ...{ state: state === "open" ? state : "closed", user: { id: 1, login: "author" }, merged_at: mergedAt },
  head: { ref: `topic-${number}`, sha: commit, repo: { id: isFork ? 2 : 1 } },
  base: { ref: base, repo: { id: 1 } },
  // An open one has that of a trial merge.
  merge_commit_sha: mergeCommit ?? "f".repeat(40),
});

const gitlabPull = ({ number, commit, base, isFork, state, mergeCommit = null, mergedAt = null }) => ({
  ...{
    iid: number,
    title: `Change ${number}`,
    web_url: `https://git.example.test/team/fleet/-/merge_requests/${number}`,
  },
  ...{ state: state === "open" ? "opened" : state, author: { id: 1, username: "author" }, sha: commit },
  ...{ source_branch: `topic-${number}`, target_branch: base, source_project_id: isFork ? 2 : 1, target_project_id: 1 },
  ...{ merged_at: mergedAt, merge_commit_sha: mergeCommit, squash_commit_sha: null, head_pipeline: null },
});

/** What each host documents of its routes and limits. */
const HOSTS = {
  github: {
    ...{ root: "/api/v3", project: "/repos/team/fleet", pulls: "/pulls", open: "open", shown: githubPull },
    ...{ comments: /^\/issues\/(\d+)\/comments$/, comment: /^\/issues\/comments\/(\d+)$/, edit: "PATCH" },
    ...{ pageSize: 30, longest: 65_536, invalid: 422, description: 140, name: "context", author: "user" },
    states: ["pending", "success", "failure", "error"],
  },
  gitlab: {
    ...{ root: "/api/v4", project: "/projects/team%2Ffleet", pulls: "/merge_requests", open: "opened" },
    ...{ comments: /^\/merge_requests\/(\d+)\/notes$/, comment: /^\/merge_requests\/\d+\/notes\/(\d+)$/, edit: "PUT" },
    ...{ pageSize: 20, longest: 1_000_000, invalid: 400, description: 255, name: "name", author: "author" },
    ...{ states: ["pending", "running", "success", "failed", "canceled", "skipped"], shown: gitlabPull },
  },
};

/**
 * A stand-in for GitHub's or GitLab's API on loopback, with the repository team/fleet. `intercept` may answer a request
 * itself, with `[status, body, headers]`, and is given the function that would have served it.
 */
export async function playForge(kind: "github" | "gitlab") {
  const host = HOSTS[kind];
  const forge = { pulls: [], comments: [], statuses: [], requests: [], breaches: [], intercept: undefined };
  let lastId = 0;
  const addComment = (number, authorId, body) => forge.comments.push({ id: ++lastId, number, authorId, body });
  const breach = (what) => (forge.breaches.push(what), [host.invalid, { message: what }]);

  function page(url, items) {
    const size = Math.min(Number(url.searchParams.get("per_page") ?? host.pageSize), 100);
    const number = Number(url.searchParams.get("page") ?? 1);
    const next = items.length > number * size ? String(number + 1) : "";
    const link = next && `<${url.origin}${url.pathname}?page=${next}>; rel="next"`;
    return [
      200,
      items.slice((number - 1) * size, number * size),
      kind === "gitlab" ? { "x-next-page": next } : { link },
    ];
  }

  function serve(method, url, sent) {
    if (url.pathname === `${host.root}/user`) return [200, { id: BOT, login: "bot", username: "bot" }];
    if (!url.pathname.startsWith(host.root + host.project)) return [404, {}];
    const path = url.pathname.slice((host.root + host.project).length);
    if (path === "") return [200, { default_branch: "main" }];
    if (path === host.pulls) {
      const isListed = ({ state }) => (state === "open") === (url.searchParams.get("state") === host.open);
      return page(url, forge.pulls.filter(isListed).map(host.shown));
    }
    const pull = forge.pulls.find(({ number }) => path === `${host.pulls}/${number}`);
    if (pull) return [200, host.shown(pull)];

    if (sent?.body?.length > host.longest) return breach("The body is too long");
    if (kind === "gitlab" && /^\s*\//m.test(sent?.body ?? "")) return breach("A quick action was run");
    const number = Number(host.comments.exec(path)?.[1]);
    if (number && method === "POST") return [201, { id: addComment(number, BOT, sent.body) }];
    if (number) {
      const shown = ({ id, body, authorId }) => ({
        id,
        body,
        [host.author]: { id: authorId, login: "", username: "" },
      });
      return page(url, forge.comments.filter((each) => each.number === number).map(shown));
    }
    const comment = forge.comments.find(({ id }) => id === Number(host.comment.exec(path)?.[1]));
    if (comment && comment.authorId !== BOT) return breach("Another's comment was changed");
    if (comment && method === host.edit) return [200, Object.assign(comment, { body: sent.body })];
    if (comment && method === "DELETE") return [204, void forge.comments.splice(forge.comments.indexOf(comment), 1)];

    const commit = /^\/statuses\/(\w{40})$/.exec(path)?.[1];
    if (!commit || method !== "POST") return [404, {}];
    const earlier = forge.statuses.filter((each) => each.commit === commit);
    if (!host.states.includes(sent.state) || sent[host.name] !== "driftgate") return breach("No such status");
    if (sent.description.length > host.description || earlier.length >= 1000) return breach("Past a status's limits");
    if (kind === "gitlab" && sent.state === "pending" && earlier.at(-1)?.state === "pending")
      return [400, { message: "Cannot transition status via :enqueue from :pending" }];
    return [201, { id: forge.statuses.push({ ...sent, commit }) }];
  }

  const server = createServer(async (request, response) => {
    const { method, headers } = request;
    const url = new URL(request.url, `http://${headers.host}`);
    const text = Buffer.concat(await request.toArray()).toString();
    const asked = { method, path: url.pathname, at: Date.now() };
    forge.requests.push(asked);
    const usual = () => serve(method, url, text ? JSON.parse(text) : undefined);
    const isKnown = headers.authorization === `Bearer ${FORGE_TOKEN}` && headers["user-agent"];
    const [status, body, more] = isKnown ? (forge.intercept?.(asked, usual) ?? usual()) : [401, {}];
    response.writeHead(status, more).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;

  return Object.assign(forge, {
    url,
    apiUrl: url + host.root,
    addComment,
    open(number, commit, more = {}) {
      forge.pulls.push({ number, commit, base: "main", isFork: false, state: "open", ...more });
      return forge.pulls.at(-1);
    },
    own: (number) => forge.comments.filter((each) => each.number === number && each.authorId === BOT),
    statusOf: (commit) => forge.statuses.findLast((each) => each.commit === commit),
  });
}
