import { closeSync, existsSync, openSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { captureConsole, createLog, destinationOf } from "./log";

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

test.skipIf(!existsSync("/dev/full"))("a log on a full disk does not fail whoever logs", () => {
  const fd = openSync("/dev/full", "w");
  onTestFinished(() => closeSync(fd));
  const log = createLog("info", destinationOf(fd));
  for (const line of ["first", "second"]) expect(() => log.error(line)).not.toThrow();
});
