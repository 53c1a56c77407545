import type { Listed } from "../cluster/read";
import type { Failure } from "../cluster/reply";
import { keyOfScope } from "../cluster/resource";
import type { Selection, Survey } from "../cluster/survey";
import { shareFields } from "../cluster/tracked-object";
import { refOf, type KubeObject } from "../manifest/identity";
import { equal, get, put, textAt } from "../manifest/json";
import { RECORD_KINDS } from "../sources/helm-records";
import { excuseIn, type Excuse } from "./excuses";
import { traceOf, type Trace } from "./trace";

/** All that is kept of one object. */
export interface Note {
  trace: Trace | null;
  /** The name and labels of one of Helm's records, and its data if that was gathered. */
  record: KubeObject | null;
  excuse: Excuse | null;
}

/**
 * `once`: one list. `gather`: one list, which also keeps whole the deployed objects that come so. With a listener, the
 * notes stay current. It is given the new note, if one object has changed.
 */
export type Upkeep = "once" | "gather" | ((note: Note | null) => void);

/** What is known of one selection's objects. */
export class Shelf {
  notes = new Map<string, Note>();
  /** Why it has never been listed. After that, what was last seen stands through an outage. */
  failure: Failure | null = null;
  /** Resolves once the first list has ended, either way. */
  readonly ready: Promise<unknown>;
  #wasListed = false;
  #watch: { stop(): void } | undefined;
  private readonly onChange: ((note: Note | null) => void) | undefined;

  constructor(
    private readonly survey: Survey,
    readonly selection: Selection,
    private readonly covers: (namespace: string | null) => boolean,
    private readonly upkeep: Upkeep,
  ) {
    this.onChange = typeof upkeep === "function" ? upkeep : undefined;
    this.ready = !this.onChange
      ? this.#list()
      : new Promise((resolve) => {
          this.#watch = survey.watch(selection, {
            list: (signal) => this.#list(signal).finally(() => resolve(undefined)),
            onEvent: (object, isDeleted) => this.#see(object, isDeleted),
          });
        });
  }

  get isDenied(): boolean {
    return this.failure?.code === 403;
  }

  stop(): void {
    this.#watch?.stop();
  }

  async #list(signal?: AbortSignal): Promise<Listed> {
    const notes = new Map<string, Note>();
    const keep = (object: KubeObject, isWhole = false): boolean => {
      const note = this.#noteOf(object);
      if (!note) return false;
      notes.set(keyOfScope(refOf(object)), note);
      const { trace, record } = note;
      const isWanted = Boolean(trace?.home) || textAt(record, "metadata", "labels", "status") === "deployed";
      if (!isWanted || !isWhole) return isWanted;
      shareFields(object);
      if (trace) trace.object = object;
      if (record) put(record, "data", object.data);
      return true;
    };
    const { survey, selection, upkeep } = this;
    const listed = await (upkeep === "gather" ? survey.gather(selection, keep) : survey.list(selection, keep, signal));
    if (listed.kind === "listed") {
      [this.notes, this.failure, this.#wasListed] = [notes, null, true];
      this.onChange?.(null);
    } else if (!this.#wasListed) {
      this.failure = listed;
      if (this.isDenied) this.stop();
    }
    return listed;
  }

  #see(object: KubeObject, isDeleted: boolean): void {
    const key = keyOfScope(refOf(object));
    const note = isDeleted ? null : this.#noteOf(object);
    if (equal(note && { ...note }, this.notes.has(key) ? { ...this.notes.get(key) } : null)) return;
    if (note) this.notes.set(key, note);
    else this.notes.delete(key);
    this.onChange?.(note);
  }

  #noteOf(object: KubeObject): Note | null {
    const [record, isCovered] = [recordOf(object), this.covers(refOf(object).namespace)];
    // A selection by label is only there for the records that lie elsewhere.
    if (this.selection.scope.labels !== undefined && (isCovered || !record)) return null;
    if (record) return { trace: null, record, excuse: null };
    const trace = isCovered ? traceOf(object) : null;
    const excuse = this.selection.whole ? excuseIn(object) : null;
    return (trace ?? excuse) ? { trace, record: null, excuse } : null;
  }
}

/** The head of a Helm record, or null for any other object. */
export function recordOf({ apiVersion, kind, metadata }: KubeObject): KubeObject | null {
  const isRecord =
    apiVersion === "v1" &&
    RECORD_KINDS.some((each) => each === kind) &&
    metadata.name.startsWith("sh.helm.release.v1.") &&
    textAt(metadata, "labels", "owner") === "helm";
  if (!isRecord) return null;
  const [namespace = "", uid = ""] = [textAt(metadata, "namespace"), textAt(metadata, "uid")];
  return { apiVersion, kind, metadata: { name: metadata.name, namespace, uid, labels: get(metadata, "labels") ?? {} } };
}
