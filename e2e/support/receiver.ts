import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** Takes webhooks on loopback until the test ends. `answer` may give `[status, headers]`, or never settle. */
export async function startReceiver(answer: (count: number) => unknown = () => undefined) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    requests.push({ path: request.url, headers: request.headers, body, json: JSON.parse(body) });
    response.writeHead(...((await answer(requests.length)) ?? [204])).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
