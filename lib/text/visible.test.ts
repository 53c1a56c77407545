import { expect, test } from "vitest";
import { visible } from "./visible";

test.each([
  ["a\r\nb", "a␍\nb"],
  ["x\u200by", "x⟨U+200B⟩y"],
  ["\ufeffa\u00a0b\u202e", "⟨U+FEFF⟩a⟨U+00A0⟩b⟨U+202E⟩"],
  ["\u{e0041}\u3164", "⟨U+E0041⟩⟨U+3164⟩"],
  ["é 日本\t🙂\n", "é 日本\t🙂\n"],
])("%j is shown as %j", (text, shown) => expect(visible(text)).toBe(shown));
