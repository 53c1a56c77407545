import { listOf } from "../text/wording";

/** The objects and watches of one kind that are not current. */
export interface StaleParts {
  add(part: object): void;
  delete(part: object): void;
}

/** Changes come by the thousand, and a watch that is reopened at once is not worth telling of. */
const GATHER_MS = 250;

/** Sums up, for pages, which kinds were current and no longer are. Everyone may see it, so it names no object. */
export class Staleness {
  message: string | null = null;
  private readonly kinds: { name: string; parts: Set<object> }[] = [];
  private gathering: NodeJS.Timeout | undefined;

  constructor(private readonly onChange: () => void) {}

  of(name: string): StaleParts {
    const parts = new Set<object>();
    this.kinds.push({ name, parts });
    return {
      add: (part) => {
        parts.add(part);
        this.sumUpSoon();
      },
      delete: (part) => {
        if (parts.delete(part)) this.sumUpSoon();
      },
    };
  }

  private sumUpSoon(): void {
    this.gathering ??= setTimeout(() => {
      this.gathering = undefined;
      const names = [...new Set(this.kinds.filter(({ parts }) => parts.size > 0).map(({ name }) => name))].sort();
      const message = names.length > 0 ? `Changes to ${listOf(names)} objects cannot be followed just now.` : null;
      if (message === this.message) return;
      this.message = message;
      this.onChange();
    }, GATHER_MS).unref();
  }
}
