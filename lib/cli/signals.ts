/** Resolves on SIGINT or SIGTERM. Repeats change nothing: under npm, one Ctrl-C arrives twice. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => resolve());
  });
}
