import { printPath, type Step } from "../../manifest/field-path";
import { keysOfPointer } from "../../manifest/patch";

/** A JSON pointer as a rule's path. The empty one is the whole object. Throws a SyntaxError. */
export function pathOfPointer(pointer: string): string {
  if (pointer === "") return "*";
  const refuse = (reason: string): never => {
    throw new SyntaxError(`The JSON pointer ${JSON.stringify(pointer)} ${reason}`);
  };
  if (!pointer.startsWith("/")) refuse("must start with /");
  if (/~(?![01])/.test(pointer)) refuse("may have ~ only in ~0 (a tilde) and ~1 (a slash)");
  const keys = keysOfPointer(pointer);
  if (keys.includes("*")) refuse("has a *, which is no wildcard in a pointer. Write a rule with [*] in its path");
  return printPath(
    keys.map((key): Step => (/^(0|[1-9]\d{0,14})$/.test(key) ? { index: Number(key) } : { field: key })),
  );
}
