import type { IncomingMessage } from "node:http";
import type { KubeObject } from "../manifest/identity";
import { get, isObject, textAt } from "../manifest/json";
import { failure, failureOfStatus, parseObject, type Failure } from "./reply";
import { Silence } from "./transport";

export interface WatchEvent {
  type: string;
  object: KubeObject;
}

/**
 * Reads a watch to its end. Gives a failure if the server sent one, as it does with a 410 inside a 200, or fell silent.
 * A connection that breaks is only an end: no event was lost, so the watch can go on from the last one.
 */
export async function readWatch(body: IncomingMessage, onEvent: (event: WatchEvent) => void): Promise<Failure | null> {
  for await (const line of linesOf(body)) {
    const event = parseObject(line);
    const [type, object] = [textAt(event, "type"), get(event, "object")];
    if (type === "ERROR" && isObject(object)) return failureOfStatus(object);
    if (type === undefined || !isObject(get(object, "metadata")))
      return failure("The watch sent something that is not an event.");
    onEvent({ type, object: object as KubeObject });
  }
  // Whatever swallowed this watch's events may swallow the next one's, so only a list can be trusted.
  return body.errored instanceof Silence ? failure(`The watch froze: ${body.errored.message}.`) : null;
}

/** Whole lines only: `readline` would also give the half of an event that a broken connection leaves. */
async function* linesOf(body: IncomingMessage): AsyncGenerator<string> {
  let unfinished = "";
  try {
    for await (const chunk of body.setEncoding("utf8") as AsyncIterable<string>) {
      const lines = chunk.split("\n");
      lines[0] = unfinished + (lines[0] ?? "");
      unfinished = lines.pop() ?? "";
      yield* lines.filter(Boolean);
    }
  } catch {
    return;
  }
}
