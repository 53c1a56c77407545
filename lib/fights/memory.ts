import { identityOf } from "../manifest/identity";
import type { Fight } from "../model/records";
import { contestIn, ROUNDS_AGAIN } from "./course";
import { combine, type Trail } from "./evidence";
import { readSighting } from "./moves";
import type { Sighting } from "./sighting";

/** One source's evidence of one fight. */
export interface Report extends Pick<Sighting, "source" | "cluster" | "ref" | "via"> {
  /** The same in the reports of every source that sees this fight. */
  fight: string;
  type: Fight["type"];
  trails: Trail[];
}

interface Held {
  report: Report;
  touchedAt: number;
  isWorthStoring: boolean;
}

interface Settings {
  hash: (text: string) => string;
  quietMs: number;
  /** Other replicas answer the gate too, so what looks harmless here may be one side of a fight. */
  sharesGate: boolean;
}

export const MOST_HELD = 1000;
/** When memory is full, what has been still for this share of the quiet time gives way. */
const GIVES_WAY_AFTER = 0.1;

/** Recent writes that could be part of a fight. Only those that look like one go on to the store. */
export class Memory {
  /** Least recently touched first. */
  readonly #held = new Map<string, Held>();
  readonly #unstored = new Set<Held>();

  constructor(private readonly settings: Settings) {}

  get size(): number {
    return this.#held.size;
  }

  add(sighting: Sighting): void {
    const { hash, quietMs, sharesGate } = this.settings;
    const read = readSighting(sighting, hash);
    if (!read) return;
    const { source, cluster, ref, via, at, writer } = sighting;
    const fight = JSON.stringify([cluster, identityOf(ref), read.type, read.type === "no-op" ? writer : null]);
    const key = `${source} ${via} ${fight}`;
    const held = this.#held.get(key) ?? {
      report: { source, cluster, ref, via, fight, type: read.type, trails: [] },
      touchedAt: at,
      isWorthStoring: false,
    };
    if (!this.#held.delete(key) && !this.#makeRoom(at)) return;
    this.#held.set(key, held);

    const { report } = held;
    const news = read.trails.map((trail) => (isCounted(trail, report.trails) ? { ...trail, counts: {} } : trail));
    report.trails = combine(report.trails, news, at - quietMs);
    held.touchedAt = at;
    held.isWorthStoring ||=
      (sharesGate && via === "gate") || report.trails.some((trail) => contestIn(trail, ROUNDS_AGAIN, at, quietMs));
    if (held.isWorthStoring) this.#unstored.add(held);
  }

  /** What the store has not had. Each write's count is given once; the rest may be added up any number of times. */
  takeNews(): Report[] {
    const reports = [...this.#unstored].map(({ report }) => ({ ...report }));
    for (const { report } of this.#unstored) report.trails = report.trails.map((trail) => ({ ...trail, counts: {} }));
    this.#unstored.clear();
    return reports;
  }

  forgetBefore(at: number): void {
    for (const [key, held] of this.#held) {
      if (held.touchedAt >= at) return;
      this.#held.delete(key);
      this.#unstored.delete(held);
    }
  }

  /** Always giving way to the newcomer would see no fight at all once there are more of them than fit. */
  #makeRoom(now: number): boolean {
    if (this.#held.size >= MOST_HELD) this.forgetBefore(now - this.settings.quietMs * GIVES_WAY_AFTER);
    return this.#held.size < MOST_HELD;
  }
}

/** Driftgate's own write is seen by its writer and by the watch, and the API server may ask the gate twice. */
function isCounted({ path, tallies }: Trail, known: readonly Trail[]): boolean {
  const version = tallies[0]?.times[0]?.version;
  const same = known.find((trail) => path !== "" && trail.path === path);
  return same?.tallies.some(({ times }) => times.some((time) => time.version === version)) ?? false;
}
