import { expect, test } from "vitest";
import { captureConsole, createLog } from "./log";

test("what a library prints becomes one line of JSON, with its level in a word and an ISO time", () => {
  const [lines, fake] = [[], {}];
  captureConsole(createLog("info", { write: (line) => lines.push(line) }), fake);
  fake.debug("unheard");
  fake.error("\u001b[31m⨯\u001b[39m", new Error("two\nlines"));

  expect(lines).toEqual([expect.stringMatching(/^[^\n]+\n$/)]);
  expect(JSON.parse(lines[0])).toEqual({
    level: "error",
    time: expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/),
    msg: expect.stringMatching(/^⨯ Error: two\nlines\n +at /),
  });
});
