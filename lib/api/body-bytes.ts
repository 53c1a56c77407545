import { ApiError } from "./error";
import { Gathered } from "./gathered";
import { MIB, type Operation } from "./operations";

/** The bodies that are arriving for one operation may hold this much together, or twice its limit if that is more. */
const LEAST_ROOM = 64 * MIB;

/** By operation, so that strangers who stall calls of a webhook leave room for a decision. */
const arriving = new WeakMap<Operation, { bytes: number }>();

/** A request's whole body, within its operation's limit. Nothing is kept of one that is refused or cut off. */
export async function readBytes(operation: Operation, { headers, body }: Request): Promise<Uint8Array> {
  const { maxBodyBytes: limit = MIB } = operation;
  if (Number(headers.get("content-length")) > limit) throw tooLarge(limit);
  const all = arriving.get(operation) ?? { bytes: 0 };
  arriving.set(operation, all);

  let gathered: Gathered | null = new Gathered(limit);
  let length = 0;
  function letGo(): void {
    if (gathered) all.bytes -= length;
    gathered = null;
  }

  return new Promise((resolve, reject) => {
    function refuse(error: ApiError): void {
      letGo();
      reject(error);
    }
    // After a refusal, the rest is read and dropped. Many clients look at the answer only once they have sent everything.
    const sink = new WritableStream<Uint8Array>({
      write(chunk) {
        if (!gathered) return;
        length += chunk.length;
        all.bytes += chunk.length;
        if (length > limit) refuse(tooLarge(limit));
        else if (all.bytes > Math.max(LEAST_ROOM, 2 * limit))
          refuse(new ApiError("unavailable", "Too many uploads are under way. Try again.", { retryAfterSeconds: 5 }));
        else gathered.add(chunk);
      },
    });
    (body?.pipeTo(sink) ?? Promise.resolve()).then(
      () => {
        if (gathered) resolve(gathered.bytes());
        letGo();
      },
      () => refuse(new ApiError("invalid-request", "The body was cut off.")),
    );
  });
}

function tooLarge(limit: number): ApiError {
  const size = limit < MIB ? `${limit / 1024} KiB` : `${limit / MIB} MiB`;
  return new ApiError("too-large", `This operation takes a body of up to ${size}.`);
}
