import { format, stripVTControlCharacters } from "node:util";
import pino, { type DestinationStream, type Logger } from "pino";

const LEVEL_OF = { debug: "debug", log: "info", info: "info", warn: "warn", error: "error" } as const;

/** Written as it is logged, so that a crash loses no line. A line that a full disk refuses is dropped. */
export function destinationOf(fd: number): DestinationStream {
  // A stream that has failed throws unless it is listened to, and keeps all that it could not write.
  const open = (): DestinationStream => pino.destination({ fd, sync: true }).on("error", () => (stream = open()));
  let stream = open();
  return { write: (line) => stream.write(line) };
}

export function createLog(level: string, destination: DestinationStream = destinationOf(process.stderr.fd)): Logger {
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino({ level, base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters }, destination);
}

/** Next reports a page's failure, and Node its warnings, as plain text on the console. */
export function captureConsole(log: Logger, target: Pick<Console, keyof typeof LEVEL_OF> = console): void {
  for (const [method, level] of Object.entries(LEVEL_OF)) {
    target[method as keyof typeof LEVEL_OF] = (...parts: unknown[]) => {
      log[level](stripVTControlCharacters(format(...parts)).trim());
    };
  }
}
