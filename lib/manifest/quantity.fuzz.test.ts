import fc from "fast-check";
import { expect, test } from "vitest";
import { amountOf, sameAmount } from "./quantity";
import { forAll, json, soup } from "../../e2e/support/fuzz";

const BILLIONTHS = [
  ...["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].map((suffix, index) => [suffix, 1000n ** BigInt(index)]),
  ...["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].map((suffix, index) => [suffix, 1024n ** BigInt(index + 1) * 10n ** 9n]),
  ...[-9, -1, 0, 7, 18].map((power) => [`e${power}`, 10n ** BigInt(power + 9)]),
];
const TOKENS = ["0", "1", "999", ".", "+", "-", "e", "E", "e-", "Ki", "Ei", "m", "n"];

test("any value is an amount or null, and an amount equals its own spelling in billionths", () =>
  forAll(fc.oneof(soup(TOKENS, 100_000), json), (value) => {
    const amount = amountOf(value);
    expect(sameAmount(value, value)).toBe(amount !== null);
    if (amount !== null && amount < 10n ** 60n && amount > -(10n ** 60n)) expect(amountOf(`${amount}n`)).toBe(amount);
  }));

test("each suffix scales exactly, and what is finer than a billionth rounds away from zero", () =>
  forAll(
    fc.tuple(fc.constantFrom("", "+", "-"), fc.bigInt(0n, 2n ** 64n), fc.nat(12), fc.constantFrom(...BILLIONTHS)),
    ([sign, digits, places, [suffix, unit]]) => {
      const text = String(digits).padStart(places, "0");
      const point = text.length - places;
      const amount = amountOf(`${sign}${text.slice(0, point)}.${text.slice(point)}${suffix}`);
      const scale = 10n ** BigInt(places);
      const excess = (sign === "-" ? -amount : amount) * scale - digits * unit;
      expect(excess >= 0n && excess < scale).toBe(true);
    },
  ));
