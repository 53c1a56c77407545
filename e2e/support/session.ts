import { until } from "./until";

/** Signs in as a browser would, and gives the headers that it would then send. */
export async function signIn({ url, token }: { url: string; token: string }) {
  const response = await fetch(`${url}/api/v1/session`, { method: "POST", body: JSON.stringify({ token }) });
  if (!response.ok) throw new Error(`Sign-in failed: ${await response.text()}`);
  return { cookie: response.headers.get("set-cookie").split(";")[0], origin: url };
}

/** An event stream, once its first event has come. `ended` rejects if the stream breaks off and does not end. */
export async function openEvents({ url }: { url: string }, headers: Record<string, string>) {
  const response = await fetch(`${url}/api/v1/events`, { headers });
  const topics = new Set<string>();
  let text = "";

  async function read() {
    let seen = 0;
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      text += chunk;
      const events = [...text.matchAll(/^event: change\ndata: (.*)\n\n/gm)];
      for (const [, data] of events.slice(seen)) for (const topic of JSON.parse(data).topics) topics.add(topic);
      seen = events.length;
    }
  }

  const heard = (topic: string) => until(`an event about ${topic}`, () => topics.has(topic));
  const ended = read();
  await heard("objects");
  return { topics, heard, ended, text: () => text };
}
