import fc from "fast-check";
import { expect, vi } from "vitest";
import { integerOf } from "../../lib/manifest/json-text";

const { FUZZ_SEED = "1", FUZZ_RUNS = "200" } = process.env;
vi.setConfig({ testTimeout: 60_000 + 20 * Number(FUZZ_RUNS) });

/** Checks a property for each value. A failure prints its seed and the smallest input that shows it. */
export function forAll<Value>(values: fc.Arbitrary<Value>, check: (value: Value) => unknown) {
  const options = { seed: Number(FUZZ_SEED), numRuns: Number(FUZZ_RUNS) };
  return fc.assert(
    fc.asyncProperty(values, async (value) => void (await check(value))),
    { ...options, includeErrorInReport: true },
  );
}

export const INHERITED = ["__proto__", "constructor", "prototype", "toString", "hasOwnProperty", "valueOf", "toJSON"];
const AWKWARD = [...`"\\.,=*?~/[]{}()|:!$^ -0a\n\0é😀`, "\ud800", "\u2028", ...INHERITED];

/** Short text, rich in what these grammars and JavaScript's objects treat specially. */
export const word = fc.oneof(
  fc.constantFrom("", "a", "b", "0", ...INHERITED),
  fc.string({ unit: fc.constantFrom(...AWKWARD), maxLength: 4 }),
  fc.string({ unit: "binary", maxLength: 4 }),
);

/** Texts made of a grammar's own tokens, which get far into a parser. Some repeat a part, to bring out backtracking. */
export function soup(tokens: string[], longest = 1024) {
  const unit = fc.oneof({ weight: 8, arbitrary: fc.constantFrom(...tokens) }, fc.constantFrom(...AWKWARD));
  const part = fc.string({ unit, maxLength: 6 });
  const pumped = fc.tuple(part, part, part).map(([head, middle, tail]) => {
    const room = Math.max(0, longest - head.length - tail.length);
    return head + middle.repeat(room / Math.max(1, middle.length)) + tail;
  });
  return fc.oneof({ weight: 2, arbitrary: part }, fc.string({ unit, maxLength: 20, size: "max" }), pumped);
}

/** A valid text, as it is or with a few characters replaced. */
export function damaged(texts: fc.Arbitrary<string>) {
  return fc.tuple(texts, fc.nat(), fc.nat(2), fc.constantFrom("", ...AWKWARD)).map(([text, at, cut, put]) => {
    const start = at % (text.length + 1);
    return text.slice(0, start) + put + text.slice(start + cut);
  });
}

export const mapOf = <Value>(keys: fc.Arbitrary<string>, values: fc.Arbitrary<Value>, minLength = 0) =>
  fc.array(fc.tuple(keys, values), { minLength, maxLength: 3 }).map((entries) => Object.fromEntries(entries));

const scalar = fc.oneof(
  word,
  fc.constantFrom(null, true, false),
  fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map(integerOf),
  fc.double({ noNaN: true, min: -1e15, max: 1e15 }).map((number) => number + 0),
);

export const { json } = fc.letrec((tie) => ({
  json: fc.oneof({ maxDepth: 3 }, scalar, fc.array(tie("json"), { maxLength: 3 }), mapOf(word, tie("json"))),
}));

/** What `parse` gives, or undefined if it refuses with a SyntaxError whose message fits `clear`. */
export function valueOr<Value>(clear: RegExp, parse: () => Value): Value | undefined {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    expect(error.message).toMatch(clear);
    return undefined;
  }
}
