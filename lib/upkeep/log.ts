import type { Writable } from "node:stream";
import { format, stripVTControlCharacters } from "node:util";
import pino, { type Logger } from "pino";
import { maskText } from "../manifest/credential-text";

const LEVEL_OF = { debug: "debug", log: "info", info: "info", warn: "warn", error: "error" } as const;

/** Lines are dropped once this much has waited this long. Either alone is only a burst, or a slow reader. */
const BACKLOG_BYTES = 256 * 1024;
const STALLED_MS = 1000;

let dropped = 0;

/** How many lines this process has dropped. */
export function droppedLogLines(): number {
  return dropped;
}

/**
 * Never waits for its reader. A line is written as it is logged if the stream takes it, so that a crash loses none.
 * One that is refused, or that finds the reader stalled, is dropped and counted.
 */
export function createLog(level: string, stream: Writable = unblocked(process.stderr)): Logger {
  let [unreported, movedAt] = [0, 0];
  function drop(): void {
    dropped++;
    unreported++;
  }
  function write(line: string): void {
    if (stream.writableLength === 0) movedAt = performance.now();
    if (stream.writableLength > BACKLOG_BYTES && performance.now() - movedAt > STALLED_MS) drop();
    else stream.write(line, (error) => (error ? drop() : onWritten()));
  }
  function onWritten(): void {
    movedAt = performance.now();
    const lines = unreported;
    if (lines === 0) return;
    unreported = 0;
    log.error({ dropped: lines }, "Log lines were dropped, because the log took no more");
  }
  // Each write hears of its own failure.
  stream.on("error", () => undefined);

  const formatters = { level: (label: string) => ({ level: label }) };
  const serializers = { err: describeError, msg: masked, reason: masked, stack: masked, cause: masked };
  const log = pino({ level, base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters, serializers }, { write });
  return log;
}

/** Node waits for a terminal, which takes nothing after Ctrl-S, and offers no public way to turn that off. */
function unblocked(stream: NodeJS.WriteStream): Writable {
  if (stream.isTTY) (stream as { _handle?: { setBlocking?(blocks: boolean): void } })._handle?.setBlocking?.(false);
  return stream;
}

function masked(text: unknown): unknown {
  return typeof text === "string" ? maskText(text) : text;
}

/** Not an error's other properties, in which PostgreSQL quotes the row and an HTTP client the body. */
function describeError(error: unknown): unknown {
  if (!(error instanceof Error)) return masked(String(error));
  const { type, message, stack, code } = pino.stdSerializers.err(error);
  // A parser quotes the text around a fault.
  if (error instanceof SyntaxError) return { type, stack: stack.slice(stack.indexOf(message) + message.length) };
  return { type, code: code as unknown, message: masked(message), stack: masked(stack) };
}

/** Next reports a page's failure, and Node its warnings, as plain text on the console. */
export function captureConsole(log: Logger, target: Pick<Console, keyof typeof LEVEL_OF> = console): void {
  for (const [method, level] of Object.entries(LEVEL_OF)) {
    target[method as keyof typeof LEVEL_OF] = (...parts: unknown[]) => {
      const texts = parts.map((part) => (part instanceof Error ? (part.stack ?? part.message) : part));
      log[level](stripVTControlCharacters(format(...texts)).trim());
    };
  }
}
