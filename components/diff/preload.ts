/** Starts Monaco ahead of need. A failure is left for the editor to report, when it asks for the same module. */
export function preloadDiff(): void {
  import("./mount-diff").catch(() => undefined);
}

/** For a page that leads to diffs. Returns a way to call it off. */
export function preloadDiffWhenIdle(): () => void {
  // Safari has no idle callbacks.
  if (typeof requestIdleCallback === "undefined") {
    const timer = setTimeout(preloadDiff, 500);
    return () => clearTimeout(timer);
  }
  const callback = requestIdleCallback(preloadDiff);
  return () => cancelIdleCallback(callback);
}
