import { flagsCredential, mayBeCredential, namesCredential, tellingOf } from "./credential-names";
import { maskText } from "./credential-text";
import { equal, get, isObject, listAt, objectOf, textAt, type Json, type JsonObject } from "./json";
import { parseJson, printJson } from "./json-text";
import { pointerOf } from "./patch";
import { MASKED, MASKED_CHANGED } from "./secret";

/** Gives what takes a credential's place. `place` is the same for the same field in each version of an object. */
export type Replace = (credential: string, place: string) => string;

/** Where a value stands. Items of a list stand where the list does. */
export interface Site {
  name: string;
  /** The JSON Pointer without list indexes, as in a plan's `passwords`. */
  pointer: string;
  /** The same, with the names of items. */
  place: string;
  /** `all` holds for everything inside, and `scalars` only for this value, or the plain items of this list. */
  hides: "all" | "scalars" | null;
  /** For an item of a list, or a container's `args`, the end of the command line so far. */
  lead?: string;
}

export const ROOT: Site = { name: "", pointer: "", place: "", hides: null };

/** Fields that hold the value of what a field beside them names. */
const VALUE_FIELD = /^(?:values?|default|defaultValue|string)$/i;
/** The private parts of a JSON Web Key. */
const PRIVATE_PART = /^(?:d|k|p|q|dp|dq|qi)$/;
const LONGEST_LEAD = 300;
/** JSON in a string is searched as an object, down to this many levels in all. Below that it is searched as text. */
const DEEPEST = 200;

/** Masks the credentials in any kind of object, or in a part of one. */
export class ObjectMask {
  constructor(
    private readonly passwords: ReadonlySet<string>,
    private readonly replace: Replace,
    /** Told of each value that is masked, in whole or in part. */
    private readonly onMasked: (site: Site, original: string, masked: string) => void = () => undefined,
  ) {}

  /** The site of `holder`'s field `name`. */
  siteOf(site: Site, holder: JsonObject, name: string): Site {
    const step = pointerOf([name]);
    const pointer = site.pointer + step;
    // A ConfigMap's keys are its user's own words, and say nothing of each other.
    const hasSibling = (other: string): boolean => site.name !== "data" && Object.hasOwn(holder, other);
    const isPaired = VALUE_FIELD.test(name)
      ? tellingOf(labelOf(holder)) !== null
      : PRIVATE_PART.test(name) && hasSibling("kty");
    const isSecretData =
      name === "stringData" || (name === "data" && (holder.kind === "Secret" || tellingOf(site.name) === "strong"));
    const hidesAll = site.hides === "all" || isSecretData || this.passwords.has(pointer);
    const hides = hidesAll ? "all" : isPaired || namesCredential(name, site.name, hasSibling) ? "scalars" : null;
    const lead = name === "args" ? listAt(holder, "command").reduce(withArgument, "") : "";
    return { name, pointer, place: site.place + step, hides, lead };
  }

  mask(value: Json, site: Site = ROOT, depth = 0): Json {
    if (value === null || typeof value === "boolean" || value === MASKED || value === MASKED_CHANGED) return value;
    if (Array.isArray(value)) {
      let { lead = "" } = site;
      return value.map((item, index) => {
        const previous = index > 0 ? value[index - 1] : lead.split(" ").at(-1);
        const itemSite = siteOfItem({ ...site, lead }, item, previous);
        lead = withArgument(lead, item);
        return this.mask(item, itemSite, depth + 1);
      });
    }
    if (isObject(value))
      return objectOf(
        Object.entries(value).map(([name, child]) => [
          name,
          this.mask(child, this.siteOf(site, value, name), depth + 1),
        ]),
      );

    const text = String(value);
    const isWhole = site.hides === "all" ? text !== "" : site.hides !== null && mayBeCredential(site.name, text);
    const masked = isWhole ? this.replace(text, site.place) : this.#inside(text, site, depth);
    if (masked === text) return value;
    this.onMasked(site, text, masked);
    return masked;
  }

  #inside(text: string, site: Site, depth: number): string {
    const embedded = depth < DEEPEST ? embeddedIn(text) : undefined;
    if (embedded !== undefined) {
      // It may be a copy of the whole object, as in a last-applied annotation, so pointers start anew.
      const masked = this.mask(embedded, { ...ROOT, place: site.place }, depth + DEEPEST / 4);
      if (equal(masked, embedded)) return text;
      return printJson(masked, text.trim().includes("\n") ? 2 : undefined) + (text.endsWith("\n") ? "\n" : "");
    }
    return maskText(text, (credential, name) => this.replace(credential, `${site.place} ${name}`), site.lead);
  }
}

/** What an object such as a variable, a header or an operation of a JSON patch calls its value. */
function labelOf(holder: JsonObject): string {
  if (Object.hasOwn(holder, "op")) return textAt(holder, "path")?.split("/").at(-1) ?? "";
  // A selector's values are those of a label.
  if (Object.hasOwn(holder, "operator") && Object.hasOwn(holder, "values")) return "";
  return ["name", "key", "Name", "header"].map((key) => textAt(holder, key)).find(Boolean) ?? "";
}

function withArgument(lead: string, item: Json): string {
  return typeof item === "string" ? `${lead} ${item}`.slice(-LONGEST_LEAD) : "";
}

function siteOfItem(list: Site, item: Json, previous: Json | undefined): Site {
  const followsFlag = typeof previous === "string" && flagsCredential(previous);
  if (followsFlag && !(typeof item === "string" && item.startsWith("--")))
    return { ...list, place: `${list.place} ${previous}`, hides: list.hides ?? "scalars" };
  const name = get(item, "name");
  return typeof name === "string" ? { ...list, place: `${list.place}[${name}]` } : list;
}

function embeddedIn(text: string): Json | undefined {
  if (!/^\s*[{[]/.test(text)) return undefined;
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** As text, each value in `root` that is a credential or holds one. */
export function credentialsIn(root: Json): string[] {
  const found: string[] = [];
  const note = (_: Site, original: string): number => found.push(original);
  new ObjectMask(new Set(), () => MASKED, note).mask(root);
  return found;
}
