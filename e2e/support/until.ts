import { setTimeout as sleep } from "node:timers/promises";

/** Asks until the answer is truthy, and gives it. `what` completes "Gave up waiting for". */
export async function until<T>(what: string, ask: () => T | Promise<T>): Promise<NonNullable<T>> {
  const deadline = Date.now() + 50_000;
  for (;;) {
    const answer = await ask();
    if (answer) return answer;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    await sleep(50);
  }
}
