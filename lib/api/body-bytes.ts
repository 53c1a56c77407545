import { ApiError } from "./error";
import { MIB, type Operation } from "./operations";

/** The bodies that are arriving for one operation may hold this much together, or twice its limit if that is more. */
const LEAST_ROOM = 64 * MIB;
/** A buffer takes memory only as it is filled, so it can grow by this much at a time, and is seldom copied. */
const GROWTH = 16;

/** By operation, so that strangers who stall calls of a webhook leave room for a decision. */
const arriving = new WeakMap<Operation, { bytes: number }>();

/** A request's whole body, within its operation's limit. Nothing is kept of one that is refused or cut off. */
export async function readBytes(operation: Operation, { headers, body }: Request): Promise<Uint8Array> {
  const { maxBodyBytes: limit = MIB } = operation;
  if (Number(headers.get("content-length")) > limit) throw tooLarge(limit);
  const all = arriving.get(operation) ?? { bytes: 0 };
  arriving.set(operation, all);

  let buffer: Buffer | null = Buffer.alloc(0);
  let length = 0;
  function letGo(): void {
    if (buffer) all.bytes -= length;
    buffer = null;
  }

  return new Promise((resolve, reject) => {
    function refuse(error: ApiError): void {
      letGo();
      reject(error);
    }
    // After a refusal, the rest is read and dropped. Many clients look at the answer only once they have sent everything.
    const sink = new WritableStream<Uint8Array>({
      write(chunk) {
        if (!buffer) return;
        const at = length;
        length += chunk.length;
        all.bytes += chunk.length;
        if (length > limit) refuse(tooLarge(limit));
        else if (all.bytes > Math.max(LEAST_ROOM, 2 * limit))
          refuse(new ApiError("unavailable", "Too many uploads are under way. Try again.", { retryAfterSeconds: 5 }));
        else {
          if (length > buffer.length) buffer = grown(buffer.subarray(0, at), Math.min(GROWTH * length, limit));
          buffer.set(chunk, at);
        }
      },
    });
    (body?.pipeTo(sink) ?? Promise.resolve()).then(
      () => {
        if (buffer) resolve(buffer.subarray(0, length));
        letGo();
      },
      () => refuse(new ApiError("invalid-request", "The body was cut off.")),
    );
  });
}

function grown(filled: Buffer, size: number): Buffer {
  const buffer = Buffer.alloc(size);
  buffer.set(filled);
  return buffer;
}

function tooLarge(limit: number): ApiError {
  const size = limit < MIB ? `${limit / 1024} KiB` : `${limit / MIB} MiB`;
  return new ApiError("too-large", `This operation takes a body of up to ${size}.`);
}
