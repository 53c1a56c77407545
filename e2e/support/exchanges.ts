import { readFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { faultyProxy } from "./faulty-proxy";

interface Answer {
  status: number;
  headers: object;
  body: Buffer;
}

/** A request that has reached the proxy whole, so it can be forwarded even after its sender has gone. */
export interface Exchange {
  method: string;
  url: string;
  body: string;
  /** Changes an object: no read, dry run, access review or Event. */
  writes: boolean;
  forward(): Promise<Answer>;
}

/** Gives the answer to pass on, or nothing to cut the connection. */
type Handler = (exchange: Exchange) => Answer | void | Promise<Answer | void>;

/** A faulty proxy whose handler decides when each request but a watch is forwarded, and whether it is answered. */
export async function exchangeProxy(kubeconfig: string) {
  const { clusters, users } = JSON.parse(readFileSync(kubeconfig, "utf8"));
  const agent = new Agent({ keepAlive: true, ca: readFileSync(clusters[0].cluster["certificate-authority"]) });
  onTestFinished(() => agent.destroy());
  const proxy = await faultyProxy(kubeconfig);
  const unsettled = new Set<Promise<unknown>>();
  let handler: Handler | null = null;

  async function exchange(incoming) {
    const { method, url } = incoming;
    const headers = { ...incoming.headers, authorization: `Bearer ${users[0].user.token}` };
    delete headers.host;
    const body = (await buffer(incoming)).toString();
    const isDry = url.includes("dryRun=") || (method === "DELETE" && body.includes('"dryRun"'));
    const writes = method !== "GET" && !isDry && !/\/events\b|reviews\b/.test(url);
    async function forward() {
      const upstream = await new Promise((resolve, reject) =>
        request(clusters[0].cluster.server + url, { method, headers, agent }, resolve)
          .on("error", reject)
          .end(body),
      );
      return { status: upstream.statusCode, headers: upstream.headers, body: await buffer(upstream) };
    }
    return handler ? handler({ method, url, body, writes, forward }) : forward();
  }

  proxy.setFault(async (incoming, response) => {
    if (incoming.url.includes("watch=true")) return false;
    const answering = exchange(incoming).catch(() => undefined);
    unsettled.add(answering);
    const answer = await answering;
    unsettled.delete(answering);
    if (answer) response.writeHead(answer.status, answer.headers).end(answer.body);
    else response.destroy();
    return true;
  });

  return {
    kubeconfig: proxy.kubeconfigFor(),
    handle: (next: Handler | null) => void (handler = next),
    /** Resolves once the requests that have arrived so far are dealt with. */
    drained: () => Promise.all(unsettled),
  };
}
