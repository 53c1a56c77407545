import { SALTED_HASH } from "../../../manifest/drawn-text";
import { equal } from "../../../manifest/json";
import type { Manifest } from "../../../manifest/parse";
import { isInName, replacedIn } from "../../../manifest/provenance";
import { isSecret } from "../../../manifest/secret";
import { counterparts, placesThatDiffer } from "./draws";
import { Lookups, WITH_DECOYS } from "./lookups";
import { noneIfChartFault, type Studied, type Subject } from "./study";

const SEALED = /(["']?)ENC\[AES256_GCM,data:[^\]\s]*\]\1/g;
const MADE_FROM = "Its chart makes a part of it from a value that SOPS encrypted, and Driftgate does not decrypt.";
const SWITCHED = "A value that SOPS encrypted decides whether its chart makes it, and Driftgate does not decrypt.";

/**
 * Marks the objects that follow from an encrypted value without holding its ciphertext, as with a checksum or a switch.
 * What a salted hash was made from cannot be seen, so it counts too. Gives the objects that the ciphertext switched off.
 */
export async function doubtSealedValues(
  subject: Subject,
  revision: number | null,
  items: Studied[],
): Promise<Studied[]> {
  const otherwise = await renderOtherwise(subject, revision, new Lookups(subject.view));
  const others = counterparts(items, otherwise);
  for (const [index, item] of items.entries()) {
    const other = others[index]?.object;
    const places = other ? [...placesThatDiffer(item.object, other), ...placesThatDiffer(other, item.object)] : [[]];
    const isHashed = item.drawn.some(({ parts = [] }) => parts.some((part) => part.search(SALTED_HASH) >= 0));
    if (isHashed || places.some((at) => !item.drawn.some((drawn) => equal(drawn.at, at)))) item.unknown ??= MADE_FROM;
  }
  return otherwise.every((each) => others.includes(each)) ? [] : switchedOff(subject, revision, items);
}

/** They are only shown, so they are made with no real Secret, and without what they draw anew each time. */
async function switchedOff(subject: Subject, revision: number | null, items: Studied[]): Promise<Studied[]> {
  const lookups = new Lookups(subject.view, WITH_DECOYS);
  const first = await renderOtherwise(subject, revision, lookups);
  const again = counterparts(first, await renderOtherwise(subject, revision, lookups));
  const known = counterparts(items, first);
  const borrows = lookups.found.some(({ lookup }) => !isSecret(lookup)) || undefined;
  return first.flatMap((manifest, index) => {
    const [{ object, origin }, other] = [manifest, again[index]];
    const unsteady = other && placesThatDiffer(object, other.object);
    if (known.includes(manifest) || !unsteady || unsteady.some(isInName)) return [];
    const steady = unsteady.reduce((rest, at) => replacedIn(rest, at, null), object);
    const facts = { drawn: [], copied: [], secret: [], borrows, borrowsName: borrows, unknown: SWITCHED };
    return [{ object: steady, origin, file: origin.file ?? "", ...facts }];
  });
}

function renderOtherwise({ templating }: Subject, revision: number | null, { lookUp }: Lookups): Promise<Manifest[]> {
  return templating.render({ revision, lookUp, editValues: withOtherCiphertext }).catch(noneIfChartFault);
}

/** To a template, any ciphertext is true, and as a number it is 0. A switch or a number loses its quotes too. */
function withOtherCiphertext(values: string): string {
  return values.replace(SEALED, (sealed) => {
    if (sealed.includes("type:bool]")) return "false";
    return /type:(int|float)]/.test(sealed) ? "1" : sealed.replace("data:", "data:AAAA");
  });
}
