/** Escapes whatever could move the cursor, restyle the terminal or reorder text. Line breaks and tabs stay. */
export function printable(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function hasColour(): boolean {
  return process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
}

/** Resolves once stdout has taken it all, since exiting sooner would cut a pipe short. A reader that has left is no error. */
export function print(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.once("error", () => undefined);
    process.stdout.write(text, (error?: NodeJS.ErrnoException | null) =>
      error && error.code !== "EPIPE" ? reject(error) : resolve(),
    );
  });
}

export function say(text: string): void {
  console.error(printable(text));
}

/** Shows on a terminal that long work is still going. */
export async function withProgress<Result>(label: string, work: Promise<Result>): Promise<Result> {
  if (!process.stderr.isTTY) return work;
  let seconds = 0;
  const timer = setInterval(() => process.stderr.write(`\r${label} (${++seconds} s)`), 1000);
  try {
    return await work;
  } finally {
    clearInterval(timer);
    if (seconds > 0) process.stderr.write("\r\x1b[K");
  }
}
