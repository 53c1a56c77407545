import { readFile } from "node:fs/promises";
import { get } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";

interface ApiServer {
  url: string;
  certificate: string;
  token: string;
}

const PATIENCE_MS = 120_000;

/** Waits until the API server says that it is ready, and has made the default namespace. */
export async function untilReady(server: ApiServer, signal: AbortSignal): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    signal.throwIfAborted();
    try {
      await expectOk(server, "/readyz");
      await expectOk(server, "/api/v1/namespaces/default");
      return;
    } catch (cause) {
      if (Date.now() > deadline) {
        throw new Error(`kube-apiserver was not ready in ${PATIENCE_MS / 1000} s: ${(cause as Error).message}`, {
          cause,
        });
      }
    }
    await sleep(100);
  }
}

async function expectOk({ url, certificate, token }: ApiServer, path: string): Promise<void> {
  const ca = await readFile(certificate);
  const options = {
    ca,
    agent: false,
    headers: { authorization: `Bearer ${token}` },
    signal: AbortSignal.timeout(2000),
  };
  const status = await new Promise<number | undefined>((resolve, reject) => {
    get(url + path, options, (response) => resolve(response.resume().statusCode)).on("error", reject);
  });
  if (status !== 200) throw new Error(`${path} answers ${String(status)}`);
}
