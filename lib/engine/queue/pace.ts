import { movesBetween } from "../../fights/moves";
import type { Move } from "../../fights/sighting";
import { overlaps, parsePath, printPath } from "../../manifest/field-path";
import type { Plan } from "../../plan/types";
import type { Entry, Update, Wanted } from "./entry";

/** A field may change this often in a row, and once more for each `PERIOD_MS`, before it is restless. */
export const FREE_CHANGES = 8;
export const PERIOD_MS = 60_000;
/** A restless field has come to rest once it is still for this many of its longest pauses, and this long at least. */
const STILL_PAUSES = 3;
export const STILL_MS = 2000;
const MOST_FIELDS = 100;
/** What an object's coming or going counts as. */
const COMING_OR_GOING: Move = { path: "metadata.uid", from: null, to: null, manager: null, wasOwn: false };
/** By then every debt is paid. */
const FORGOTTEN_MS = (FREE_CHANGES + 2) * PERIOD_MS;

interface Habit {
  /** Each change adds one, and each period takes one away. */
  debt: number;
  lastAt: number;
  longestPauseMs: number;
  /** It has been a reason to write. */
  triggers: boolean;
}

/** An object that has lately changed while it was out of sync. */
interface Stirred {
  wanted: Wanted;
  habits: Map<string, Habit>;
  plannedAt: number;
  /** Whether a change waits to be planned. `timer` then plans it, and otherwise forgets the object. */
  isHeld: boolean;
  timer?: NodeJS.Timeout;
}

/**
 * Holds back the planning of a field that keeps changing, to once a period and once when it comes to rest. A change to
 * any other field is planned at once. No write depends on this, since each is planned afresh.
 */
export class Pace {
  readonly #objects = new Map<string, Stirred>();

  constructor(private readonly plan: (id: string) => void) {}

  /** Takes note of a change. Gives the restless fields if its plan is held back, and null if it is to be made now. */
  hold({ id, wanted, verdict = "in-sync" }: Entry, update?: Update): Move[] | null {
    if (verdict === "in-sync" && !this.#objects.has(id)) return null;
    const moves = update ? [...movesBetween(update.before, update.after)] : [COMING_OR_GOING];
    const now = Date.now();
    const object = this.#objects.get(id) ?? { wanted, habits: new Map<string, Habit>(), plannedAt: now, isHeld: false };
    // A change of status alone would have the held change planned along with it.
    if (moves.length === 0) return object.isHeld ? [] : null;
    this.#objects.set(id, object);

    const byField = new Map(moves.map((move) => [fieldOf(move), move]));
    const changes = [...byField].map(([path, move]) => ({ move: { ...move, path }, habit: charge(object, path, now) }));
    const restless = changes.filter(({ habit }) => habit.triggers);
    const isHeld = changes.every(({ habit }) => habit.debt > FREE_CHANGES) && (object.isHeld || restless.length > 0);
    if (!isHeld) {
      this.#release(id, object);
      return null;
    }
    if (restless.length === 0) return [];
    const stillMs = Math.max(STILL_MS, ...restless.map(({ habit }) => STILL_PAUSES * habit.longestPauseMs));
    object.isHeld = true;
    this.#after(object, Math.min(stillMs, object.plannedAt + PERIOD_MS - now), () => {
      this.#release(id, object);
      this.plan(id);
    });
    return restless.map(({ move }) => move);
  }

  /** Learns which of the fields that have changed are reasons to write. Another manifest or rule may change that. */
  planned(wanted: Wanted, { verdict, fields }: Plan): void {
    const object = this.#objects.get(wanted.id);
    if (!object) return;
    if (object.wanted !== wanted) {
      this.forget(wanted.id);
      return;
    }
    const triggering = fields.filter(({ triggers }) => triggers).map(({ path }) => parsePath(path));
    if (verdict === "create") triggering.push(parsePath(COMING_OR_GOING.path));
    for (const [path, habit] of object.habits) {
      const steps = parsePath(path);
      habit.triggers ||= triggering.some((other) => overlaps(other, steps));
    }
  }

  /** Starts anew, as after a write. What was held back is planned. */
  forget(id: string): void {
    const object = this.#objects.get(id);
    clearTimeout(object?.timer);
    this.#objects.delete(id);
    if (object?.isHeld) this.plan(id);
  }

  stop(): void {
    for (const { timer } of this.#objects.values()) clearTimeout(timer);
    this.#objects.clear();
  }

  #release(id: string, object: Stirred): void {
    object.isHeld = false;
    object.plannedAt = Date.now();
    this.#after(object, FORGOTTEN_MS, () => this.#objects.delete(id));
  }

  #after(object: Stirred, ms: number, act: () => void): void {
    clearTimeout(object.timer);
    object.timer = setTimeout(act, Math.max(ms, 0)).unref();
  }
}

/** A key or item that comes or goes counts against what holds it, since a writer may use a new name each time. */
function fieldOf({ path, from, to }: Move): string {
  if (from !== undefined && to !== undefined) return path;
  return printPath(parsePath(path).slice(0, -1)) || path;
}

function charge({ habits }: Stirred, path: string, now: number): Habit {
  const habit = habits.get(path) ?? { debt: 0, lastAt: now, longestPauseMs: 0, triggers: false };
  const pauseMs = now - habit.lastAt;
  const owed = Math.max(habit.debt - pauseMs / PERIOD_MS, 0);
  habit.longestPauseMs = owed > 0 ? Math.max(habit.longestPauseMs, pauseMs) : 0;
  habit.debt = Math.min(owed + 1, FREE_CHANGES + 2);
  habit.lastAt = now;
  // An object that changes in more fields than this keeps the habits of the first, and the others are not judged.
  if (habits.size < MOST_FIELDS) habits.set(path, habit);
  return habit;
}
