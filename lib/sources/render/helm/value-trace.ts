import { credentialsIn } from "../../../manifest/credential-mask";
import { fitsParts, SALTED_HASH, textOf } from "../../../manifest/drawn-text";
import { entriesAt, equal, textAt, type JsonObject } from "../../../manifest/json";
import { printJson } from "../../../manifest/json-text";
import { mapLeaves, textsOfLeaves } from "../../../manifest/leaves";
import type { Manifest } from "../../../manifest/parse";
import { provenanceOf } from "../../../manifest/provenance";
import { isSecret } from "../../../manifest/secret";
import type { ValueTrace } from "../../../store/value-traces";
import { decoyOf } from "../gitops/decoys";
import { counterparts } from "./draws";
import { Lookups } from "./lookups";
import type { ChartSubject } from "./render-release";
import { DISTINCTIVE_LENGTH } from "./standing";
import { noneIfChartFault } from "./study";

const MOST_RENDERINGS = 24;
/** A shorter text is found in a Secret by chance. */
const SHORTEST_SOUGHT = 4;
const WORD = /^[\w.-]{1,63}$/;
const BASE64 = /[A-Za-z0-9+/]{12,}/g;

/**
 * Finds the inline values that reach a Secret, in whatever form, by rendering with decoys in their place. A group that
 * makes a difference is halved. Decoys tell nothing of a value whose decoy the chart refuses, or that switches a Secret
 * off. Such a value is secret if a Secret seems to hold it, unless it is a word that the chart itself spells out.
 */
export async function traceValues(
  { templating, view, filesThatMention }: ChartSubject,
  values: JsonObject,
  { manifests, revision }: { manifests: readonly Manifest[]; revision: number | null },
): Promise<ValueTrace> {
  const trace: ValueTrace = { plain: [], secret: credentialsIn(values) };
  const texts = textsOfLeaves(values).filter((text) => !trace.secret.includes(text));
  const secrets = manifests.filter(({ object }) => isSecret(object));
  if (secrets.length === 0 || texts.length === 0) return { ...trace, plain: texts };

  async function effectOf(group: string[]): Promise<"none" | "data" | "unknown"> {
    const decoys = printJson(mapLeaves(values, (leaf) => (group.includes(String(leaf)) ? decoyOf(leaf) : leaf)));
    const editValues = (file: string): string => (file === printJson(values) ? decoys : file);
    const rendering = templating.render({ revision, lookUp: new Lookups(view).lookUp, editValues });
    const others = counterparts(secrets, await rendering.catch(noneIfChartFault));
    if (others.includes(undefined)) return "unknown";
    return secrets.every((secret, index) => hasSameData(secret, others[index])) ? "none" : "data";
  }

  const encoded = secrets.flatMap(({ object }) => textsOfLeaves(object.data));
  const hidden = encoded.map(decoded).join("\n");
  const suspects = texts.filter(suspicionOf(manifests, encoded, hidden));
  const groups = [texts.filter((text) => !suspects.includes(text)), ...suspects.map((text) => [text])];
  for (let left = MOST_RENDERINGS, group; left > 0 && (group = groups.shift());) {
    if (group.length === 0) continue;
    left--;
    const [effect, half] = [await effectOf(group), group.length >> 1];
    if (effect === "none") trace.plain.push(...group.filter((text) => !suspects.includes(text)));
    else if (half > 0) groups.unshift(group.slice(0, half), group.slice(half));
    else if (effect === "data") trace.secret.push(...group);
  }

  const isChoice = (text: string): boolean =>
    WORD.test(text) && filesThatMention(new RegExp(`\\b${text.replaceAll(".", "\\.")}\\b`)).some((path) => path !== "");
  const seemsHeld = likenessTo(hidden);
  const untraced = texts.filter((text) => !trace.plain.includes(text) && !trace.secret.includes(text));
  trace.secret.push(...untraced.filter((text) => (suspects.includes(text) || seemsHeld(text)) && !isChoice(text)));
  return trace;
}

const decoded = (encoded: string): string => Buffer.from(encoded, "base64").toString();

/** Finds a text that was escaped, indented or encoded on its way into a Secret, by its longest word. */
function likenessTo(hidden: string): (text: string) => boolean {
  const held = [hidden, ...(hidden.match(BASE64) ?? []).map(decoded)].join("\n");
  return (text) => {
    const [longest = ""] = text.split(/\W+/).sort((one, other) => other.length - one.length);
    return (
      (text.length >= SHORTEST_SOUGHT && held.includes(text)) ||
      (longest.length >= DISTINCTIVE_LENGTH && held.includes(longest))
    );
  };
}

/**
 * For what a decoy cannot clear. A chart may prefer the live Secret to the value that it was made from. And a salted
 * hash differs at every rendering, so any value that shows nowhere else may be in it.
 */
function suspicionOf(manifests: readonly Manifest[], encoded: string[], hidden: string): (text: string) => boolean {
  const objects = manifests.map(({ object }) => object);
  const shown = textsOfLeaves(objects.filter((object) => !isSecret(object))).join("\n");
  const isHashed = hidden.search(SALTED_HASH) >= 0;
  return (text) =>
    (text.length >= SHORTEST_SOUGHT && (hidden.includes(text) || encoded.includes(text))) ||
    (isHashed && !shown.includes(text));
}

/** Apart from what is drawn afresh at each rendering. */
function hasSameData({ object }: Manifest, other: Manifest | undefined): boolean {
  const { drawn = [] } = provenanceOf(object);
  const data = entriesAt(object, "data");
  if (data.length !== entriesAt(other?.object, "data").length) return false;
  return data.every(([key, value]) => {
    const theirs = textAt(other?.object, "data", key);
    const draw = drawn.find(({ at }) => equal(at, ["data", key]));
    return theirs !== undefined && (draw ? fitsParts(textOf(theirs, draw), draw) : theirs === value);
  });
}
