/** A timer stands still while the machine sleeps, and overflows at 25 days, so the clock is read again this often. */
const LONGEST_WAIT_MS = 10_000;

/** Calls `ring` once the clock has reached `at`, unless the returned function is called first. */
export function setAlarm(at: number, ring: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  function wait(): void {
    const delay = Math.min(Math.max(at - Date.now(), 0), LONGEST_WAIT_MS);
    timer = setTimeout(() => (Date.now() < at ? wait : ring)(), delay).unref();
  }
  if (at < Infinity) wait();
  return () => clearTimeout(timer);
}
