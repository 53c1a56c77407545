import { SALTED_HASH } from "../../../manifest/drawn-text";
import { equal } from "../../../manifest/json";
import { counterparts, placesThatDiffer } from "./draws";
import { Lookups } from "./lookups";
import { noneIfChartFault, type Studied, type Subject } from "./study";

const SEALED = /ENC\[AES256_GCM,data:[^\]\s]*\]/g;
const REASON = "Its chart makes a part of it from a value that SOPS encrypted, and Driftgate does not decrypt.";

/**
 * Marks the objects that follow from an encrypted value without holding its ciphertext, as with a checksum or a switch.
 * What a salted hash was made from cannot be seen, so it counts too.
 */
export async function doubtSealedValues(
  { templating, view }: Subject,
  revision: number | null,
  items: Studied[],
): Promise<void> {
  const conditions = { revision, lookUp: new Lookups(view).lookUp, editValues: withOtherCiphertext };
  const others = counterparts(items, await templating.render(conditions).catch(noneIfChartFault));
  for (const [index, item] of items.entries()) {
    const other = others[index]?.object;
    const places = other ? [...placesThatDiffer(item.object, other), ...placesThatDiffer(other, item.object)] : [[]];
    const isHashed = item.drawn.some(({ parts = [] }) => parts.some((part) => part.search(SALTED_HASH) >= 0));
    if (isHashed || places.some((at) => !item.drawn.some((drawn) => equal(drawn.at, at)))) item.unknown ??= REASON;
  }
}

/** To a template, any ciphertext is true, and as a number it is 0. */
function withOtherCiphertext(values: string): string {
  return values.replace(SEALED, (sealed) => {
    if (sealed.endsWith("type:bool]")) return "false";
    return /type:(int|float)]$/.test(sealed) ? "1" : sealed.replace("data:", "data:AAAA");
  });
}
