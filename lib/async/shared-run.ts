/**
 * Lets callers share a task without getting a result that is older than their call: all who ask while it runs
 * wait for one further run. The task must not reject.
 */
export function sharedRun(task: () => Promise<void>): () => Promise<void> {
  let last: Promise<void> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () =>
    (next ??= last =
      last.then(() => {
        next = undefined;
        return task();
      }));
}
