import fc from "fast-check";
import { expect, test } from "vitest";
import { patchBetween } from "@/lib/manifest/patch";
import { afterOf } from "./after";

test("without a prediction, After is what the patch makes of observed", () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 0, "a"),
      fc.array(tie("value"), { maxLength: 4 }),
      fc.dictionary(fc.constantFrom("name", "a/~", "0", "__proto__"), tie("value"), { noNullPrototype: true }),
    ),
  }));
  fc.assert(
    fc.property(value, value, (from, to) => {
      const [observed, wanted] = [{ spec: from }, { spec: to }];
      const plan = { verdict: "update", observed, predicted: null, fields: [], patch: patchBetween(observed, wanted) };
      expect(afterOf(plan).compared.desired).toEqual(wanted);
    }),
    { seed: 1, numRuns: 500 },
  );
});
