import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { Agent, request } from "node:https";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { removeFolder, temporaryFolder } from "./temporary-folder";

/** Returns true if it has dealt with the request, which then never reaches the API server. */
type Fault = (incoming: IncomingMessage, response: ServerResponse) => unknown;

export function answerStatus(response: ServerResponse, code: number, message: string, headers = {}) {
  response.writeHead(code, headers).end(JSON.stringify({ kind: "Status", code, message }));
  return true;
}

interface Options {
  /** Passes on each request's own token, for the API server to judge. */
  ownTokens?: boolean;
  /** Is given the function that closes the proxy. By default, that runs when the test ends. */
  closeWith?: (close: () => void) => void;
}

/** A loopback proxy before a test's API server. It signs requests in as `kubeconfig` does. */
export async function faultyProxy(kubeconfig: string, { ownTokens = false, closeWith = onTestFinished }: Options = {}) {
  const agents: Agent[] = [];
  let clusters, users, agent;
  /** Sends later requests to that kubeconfig's API server. */
  function leadTo(file: string) {
    ({ clusters, users } = JSON.parse(readFileSync(file, "utf8")));
    agent = new Agent({ keepAlive: true, ca: readFileSync(clusters[0].cluster["certificate-authority"]) });
    agents.push(agent);
  }
  leadTo(kubeconfig);
  const watches = new Map<ServerResponse, { url: string; upstream: IncomingMessage }>();
  const requests: { method: string; url: string }[] = [];
  const held = new WeakSet<ServerResponse>();
  let fault: Fault | null = null;
  let connections = 0;

  const server = createServer(async (incoming, response) => {
    const { method, url } = incoming;
    requests.push({ method, url });
    if (await fault?.(incoming, response)) return;
    const headers = { ...incoming.headers, ...(!ownTokens && { authorization: `Bearer ${users[0].user.token}` }) };
    delete headers.host;
    const breakOff = () => held.has(response) || response.destroy();
    const outgoing = request(clusters[0].cluster.server + url, { method, headers, agent }, (upstream) => {
      response.writeHead(upstream.statusCode, upstream.headers).flushHeaders();
      upstream.on("error", breakOff).pipe(response);
      if (url.includes("watch=true")) watches.set(response, { url, upstream });
    });
    response.on("close", () => watches.delete(response) && outgoing.destroy());
    incoming.pipe(outgoing.on("error", breakOff));
  });
  server.on("connection", () => connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");

  const dir = temporaryFolder();
  closeWith(() => {
    server.close().closeAllConnections();
    for (const each of agents) each.destroy();
    removeFolder(dir);
  });

  /** Writes a kubeconfig that leads through the proxy. */
  function kubeconfigFor(user: object = {}, cluster: object = { "insecure-skip-tls-verify": true }) {
    const file = join(dir, "kubeconfig");
    const config = {
      clusters: [{ name: "proxy", cluster: { server: `http://127.0.0.1:${server.address().port}`, ...cluster } }],
      users: [{ name: "tester", user }],
      contexts: [{ name: "proxy", context: { cluster: "proxy", user: "tester" } }],
      "current-context": "proxy",
    };
    writeFileSync(file, JSON.stringify(config));
    return file;
  }

  const watchesOf = (part: string) => [...watches].filter(([, { url }]) => url.includes(part));

  return {
    dir,
    kubeconfigFor,
    leadTo,
    requests,
    connections: () => connections,
    watching: (part: string) => watchesOf(part).length,
    setFault: (next: Fault | null) => void (fault = next),
    /** Breaks the connections of the open watches whose URL holds `part`. */
    dropWatches: (part = "") => watchesOf(part).forEach(([response]) => response.destroy()),
    /** Stops passing on the events, and the end, of the open watches whose URL holds `part`, and gives their responses to misuse. */
    holdWatches: (part: string) =>
      watchesOf(part).map(([response, { upstream }]) => {
        upstream.unpipe(response);
        held.add(response);
        return { response, release: () => (held.delete(response), upstream.pipe(response)) };
      }),
  };
}
