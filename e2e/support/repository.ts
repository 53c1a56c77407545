import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, dirname, join } from "node:path";
import { findProgram } from "../../lib/sources/program";

type Files = Record<string, string | object | null>;

/** Objects are written as JSON, and null removes a file. */
export function writeFiles(folder: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    if (content === null) rmSync(path);
    else writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  }
}

/** A real repository, on the branch `main`. */
export function initRepository(path: string, ...flags: string[]) {
  mkdirSync(path, { recursive: true });
  const identity = ["-c", "user.name=Test Author", "-c", "user.email=author@example.com"];
  const git = (...args) =>
    execFileSync("git", [...identity, ...args], {
      cwd: path,
      env: { PATH: process.env.PATH },
      encoding: "utf8",
    }).trim();
  git("init", "--quiet", "--initial-branch=main", ...flags);
  return {
    path,
    git,
    commit(subject: string, files: Files) {
      writeFiles(path, files);
      git("add", "--all");
      git("commit", "--quiet", "--allow-empty", "--message", subject);
      return git("rev-parse", "HEAD");
    },
  };
}

/** Gives a PATH on which git notes each of its runs in `folder`. */
export function countGitRuns(folder: string) {
  const log = join(folder, "runs");
  const script = `#!/bin/sh\nprintf '%s\\n' "$*" >> '${log}'\nexec '${findProgram("git")}' "$@"\n`;
  writeFileSync(join(folder, "git"), script, { mode: 0o755 });
  const reset = () => writeFileSync(log, "");
  reset();
  const all = () => readFileSync(log, "utf8").split("\n").filter(Boolean);
  const of = (command) => all().filter((line) => line.split(" ").includes(command)).length;
  return { PATH: `${folder}${delimiter}${process.env.PATH}`, all, of, reset };
}

/** `git http-backend` on loopback, for the repositories under `root`. Whatever is under /moved redirects. */
export async function serveRepositories(root: string, token: string) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url, "http://127.0.0.1");
    requests.push(pathname);
    if (pathname.startsWith("/moved/"))
      return response.writeHead(302, { location: request.url.slice("/moved".length) }).end();
    if (request.headers.authorization !== `Basic ${btoa(`x-access-token:${token}`)}`)
      return response.writeHead(401, { "www-authenticate": "Basic" }).end();

    const env = {
      ...{ PATH: process.env.PATH, GIT_PROJECT_ROOT: root, GIT_HTTP_EXPORT_ALL: "1" },
      ...{ PATH_INFO: pathname, QUERY_STRING: search.slice(1), REQUEST_METHOD: request.method },
      ...{ CONTENT_TYPE: request.headers["content-type"], GIT_PROTOCOL: request.headers["git-protocol"] },
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
    };
    const backend = spawn("git", ["http-backend"], { env });
    request.pipe(backend.stdin.on("error", () => undefined));
    const answer = Buffer.concat(await backend.stdout.toArray());
    const end = answer.indexOf("\r\n\r\n");
    const headers = Object.fromEntries(
      answer
        .subarray(0, end)
        .toString()
        .split("\r\n")
        .map((line) => line.split(": ")),
    );
    response.writeHead(parseInt(headers.Status ?? "200"), headers).end(answer.subarray(end + 4));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close: () => server.close() };
}
