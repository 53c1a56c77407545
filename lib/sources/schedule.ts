import { identify, watchFolders } from "./folder-watch";

/** Lets an editor, or a `git pull`, finish writing. */
const QUIET_MS = 300;

/** Says when to look at one source again: at intervals, when poked, and when a watched folder changes. */
export class Schedule {
  #timer: NodeJS.Timeout | undefined;
  #watching: { identity: string; close: () => void } | undefined;
  #state: "waiting" | "looking" | "poked" | "stopped" = "waiting";

  constructor(
    private readonly intervalSeconds: number,
    private readonly look: () => Promise<void>,
    private readonly onError: (error: unknown) => void,
  ) {
    this.#wait(intervalSeconds * 1000);
  }

  /** However often it is called during a look, one more follows. */
  poke(afterMs: number = 0): void {
    if (this.#state === "waiting") this.#wait(afterMs);
    if (this.#state === "looking") this.#state = "poked";
  }

  watch(folders: string[]): void {
    const distinct = [...new Set(folders)].sort();
    const identity = identify(distinct);
    if (this.#state === "stopped" || this.#watching?.identity === identity) return;
    this.#watching?.close();
    this.#watching = { identity, close: watchFolders(distinct, () => this.poke(QUIET_MS), this.onError) };
  }

  stop(): void {
    this.#state = "stopped";
    clearTimeout(this.#timer);
    this.#watching?.close();
  }

  #wait(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#state = "looking";
      void this.look()
        .catch(this.onError)
        .then(() => this.#next());
    }, ms);
  }

  #next(): void {
    if (this.#state === "stopped") return;
    this.#wait(this.#state === "poked" ? QUIET_MS : this.intervalSeconds * 1000);
    this.#state = "waiting";
  }
}
