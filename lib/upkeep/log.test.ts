import { Writable } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { captureConsole, createLog, droppedLogLines } from "./log";

/** A log whose reader takes lines only while `isReading`. */
function logWithReader() {
  const reader = { lines: [], isReading: true, resume: () => undefined };
  const stream = new Writable({
    write(line, _, done) {
      reader.lines.push(String(line));
      if (reader.isReading) done();
      else reader.resume = done;
    },
  });
  return { log: createLog("info", stream), reader };
}

test("what a library prints becomes one line of JSON, with its level in a word and an ISO time", () => {
  const [{ log, reader }, fake] = [logWithReader(), {}];
  captureConsole(log, fake);
  fake.debug("unheard");
  fake.error("\u001b[31m⨯\u001b[39m", new Error("two\nlines"));

  expect(reader.lines).toEqual([expect.stringMatching(/^[^\n]+\n$/)]);
  expect(JSON.parse(reader.lines[0])).toEqual({
    level: "error",
    time: expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/),
    msg: expect.stringMatching(/^⨯ Error: two\nlines\n +at /),
  });
});

test("an error is logged without the data that it carries or quotes", () => {
  const [{ log, reader }, fake] = [logWithReader(), {}];
  captureConsole(log, fake);
  const err = Object.assign(new Error("No answer from postgres://app:canary@db"), { code: "23502", detail: "canary" });
  log.error({ err }, "Failed");
  fake.error(err);
  try {
    JSON.parse('{"a": canary}');
  } catch (err) {
    log.error({ err }, "Failed");
  }
  expect(reader.lines).toHaveLength(3);
  expect(reader.lines.join("")).not.toContain("canary");
  expect(JSON.parse(reader.lines[0]).err).toMatchObject({
    code: "23502",
    message: expect.stringContaining("No answer"),
  });
});

test("keeps a burst, drops what follows while the reader is stalled, and then says how much", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const [{ log, reader }, before] = [logWithReader(), droppedLogLines()];
  reader.isReading = false;
  for (let n = 0; n < 1000; n++) log.info("x".repeat(1000));
  vi.advanceTimersByTime(5000);
  for (let n = 0; n < 7; n++) log.info("lost");
  expect(droppedLogLines() - before).toBe(7);

  reader.isReading = true;
  reader.resume();
  await expect.poll(() => reader.lines.length).toBe(1001);
  expect(JSON.parse(reader.lines.at(-1))).toMatchObject({ level: "error", dropped: 7 });
});

test("a log that refuses lines, as on a full disk, does not fail whoever logs", async () => {
  const before = droppedLogLines();
  const log = createLog("info", new Writable({ write: (_line, _encoding, done) => done(new Error("ENOSPC")) }));
  for (const line of ["first", "second"]) expect(() => log.error(line)).not.toThrow();
  await expect.poll(() => droppedLogLines() - before).toBe(2);
});
