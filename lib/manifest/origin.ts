/** Where something was read. Documents and lines count from 1, and lines from the top of the file. */
export interface Origin {
  file?: string;
  document: number;
  line: number;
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
