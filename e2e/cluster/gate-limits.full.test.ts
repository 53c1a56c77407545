import { expect, test, vi } from "vitest";
import { record } from "../../lib/gate/admit";
import { creating, gateWith, widget } from "../support/played-gate";

// One clock for all the tests, since ids never go back in time.
vi.useFakeTimers({ toFake: ["Date"] });

const HOUR_MS = 60 * 60 * 1000;

test("a requester that picks a new name at each try is bounded, even if every try is approved", async () => {
  const gate = await gateWith({});
  let count = 0;
  const another = (requester?) => gate.tries(creating(`part-${count++}`), requester);
  for (let round = 0; round < 2; round++) {
    for (let tries = 0; tries < 500; tries++) await another();
    await gate.approvesAll();
    expect((await another()).message).toContain("500 of your writes are waiting");
    await gate.seesAfter(0, widget(1, 1));
  }
  expect((await another()).message).toContain("came to nothing");
  expect(await gate.states()).toEqual(Array(1000).fill("resolved"));
  expect((await another("other")).message).toContain("once it is approved");
  await gate.seesAfter(HOUR_MS + 1, null);
  expect((await another()).message).toContain("once it is approved");
});

test("observing records 1,000 writes a day of one requester", async () => {
  const gate = await gateWith({ mode: "observe" });
  const records = (name) => record(gate.store, gate.attemptAt(creating(name)));
  await Promise.all(Array.from({ length: 1010 }, (_, index) => records(`part-${index}`)));
  expect(await gate.states()).toHaveLength(1000);
  await gate.seesAfter(24 * HOUR_MS + 1, null);
  await records("late");
  expect(await gate.states()).toHaveLength(1001);
});
