import type { Listed } from "../cluster/read";
import type { Failure } from "../cluster/reply";
import { keyOfScope } from "../cluster/resource";
import type { Selection, Survey } from "../cluster/survey";
import { refOf, type KubeObject } from "../manifest/identity";
import { equal, get, textAt } from "../manifest/json";
import { RECORD_KINDS } from "../sources/helm-records";
import { excuseIn, type Excuse } from "./excuses";
import { traceOf, type Trace } from "./trace";

/** All that is kept of one object. */
export interface Note {
  trace: Trace | null;
  /** The name and labels of one of Helm's records. */
  record: KubeObject | null;
  excuse: Excuse | null;
}

/** What is known of one selection's objects. It is listed once, or kept current if there is an `onChange`. */
export class Shelf {
  notes = new Map<string, Note>();
  /** Why it has never been listed. After that, what was last seen stands through an outage. */
  failure: Failure | null = null;
  /** Resolves once the first list has ended, either way. */
  readonly ready: Promise<unknown>;
  #wasListed = false;
  #watch: { stop(): void } | undefined;

  constructor(
    private readonly survey: Survey,
    readonly selection: Selection,
    private readonly covers: (namespace: string | null) => boolean,
    private readonly onChange?: (note: Note | null) => void,
  ) {
    this.ready = !onChange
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
    const keep = (object: KubeObject): void => {
      const note = this.#noteOf(object);
      if (note) notes.set(keyOfScope(refOf(object)), note);
    };
    const listed = await this.survey.list(this.selection, keep, signal);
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
