import { describeRef, identityOf, type ObjectRef } from "./identity";

/** Where something was read. Documents and lines count from 1, and lines from the top of the file. */
export interface Origin {
  file?: string;
  document: number;
  line: number;
  /** Its document has `kind` at the top more than once. */
  repeatsKind?: true;
}

/** `web.yaml, document 2, line 31`. */
export function describeOrigin({ file, document, line }: Origin): string {
  return `${file === undefined ? "" : `${file}, `}document ${document}, line ${line}`;
}

/** Input that cannot be read. It quotes no value and has no `cause`, since any value may be a Secret's. */
export class ManifestError extends Error {
  override readonly name = "ManifestError";
  /** Undefined where the input as a whole is at fault. */
  readonly origin: Origin | undefined;

  constructor(problem: string, where?: Origin | string) {
    const place = typeof where === "object" ? describeOrigin(where) : where;
    super(place === undefined ? problem : `${place}: ${problem}`);
    this.origin = typeof where === "object" ? where : undefined;
  }
}

/** Makes a check that throws when it is given the same object a second time. Namespaces must be resolved. */
export function duplicateCheck(): (ref: ObjectRef, origin: Origin) => void {
  const seen = new Map<string, Origin>();
  return (ref, origin) => {
    const identity = identityOf(ref);
    const first = seen.get(identity);
    if (first)
      throw new ManifestError(`${describeRef(ref)} is a duplicate of the one at ${describeOrigin(first)}.`, origin);
    seen.set(identity, origin);
  };
}
