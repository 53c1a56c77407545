import type { RunningServer } from "../server/server";
import { escapeUnseen } from "../text/visible";

const LOGGED_EVERY_SECONDS = 10;

export function hasColour(): boolean {
  return process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
}

/** Resolves once stdout has taken it all, since exiting sooner would cut a pipe short. A reader that has left is no error. */
export function print(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(text, (error?: NodeJS.ErrnoException | null) =>
      error && error.code !== "EPIPE" ? reject(error) : resolve(),
    );
  });
}

/** A reader that leaves would otherwise end the process, and change its exit code. `print` hears of its own failures. */
export function outliveReaders(): void {
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);
}

/** Resolves once stdout and stderr have taken all that was written to them, or their readers have left. */
export async function flushed(): Promise<void> {
  const waiting = [process.stdout, process.stderr].filter((stream) => stream.writableLength > 0);
  await Promise.all(waiting.map((stream) => new Promise((resolve) => stream.write("", resolve))));
}

export function say(text: string): void {
  console.error(escapeUnseen(text));
}

/** Shows how far long work has come: in place on a terminal, and otherwise as a line now and then, if it has moved. */
export async function withProgress<Result>(
  status: () => string | Promise<string>,
  work: Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  const started = Date.now();
  let [logged, loggedAt, isOver] = ["", 0, false];

  function show(text: string): void {
    if (isOver) return;
    const seconds = Math.round((Date.now() - started) / 1000);
    // A line that wraps could not be drawn over.
    if (stderr.isTTY)
      stderr.write(`\r\x1b[K${escapeUnseen(`${text} (${seconds} s)`).slice(0, (stderr.columns || 80) - 1)}`);
    else if (text !== logged && seconds - loggedAt >= LOGGED_EVERY_SECONDS) {
      say(text);
      [logged, loggedAt] = [text, seconds];
    }
  }
  // If the status cannot be had, the work says why.
  const timer = setInterval(() => void Promise.resolve(status()).then(show, () => undefined), 1000);
  try {
    return await work;
  } finally {
    isOver = true;
    clearInterval(timer);
    if (stderr.isTTY) stderr.write("\r\x1b[K");
  }
}

/** Tells a person where to go. This is plain text on stdout; the log is JSON on stderr. */
export function announce({ url, signInUrl }: RunningServer): void {
  const hint = new URL(signInUrl).hash ? "" : " with the token in DRIFTGATE_ADMIN_TOKEN";
  process.stdout.write(`Driftgate is running at ${url}\n\n  Sign in${hint}: ${signInUrl}\n\n`);
}

/** Resolves on SIGINT or SIGTERM. Repeats change nothing: under npm, one Ctrl-C arrives twice. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => resolve());
  });
}
