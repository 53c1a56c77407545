import { expect } from "vitest";
import { answerTo, HEAP_CAP, OVERSIZED, SOURCE } from "../../support/oversized";
import type { Section } from "../bench";
import { cpuOf, millis, size, timed } from "../figures";

/** From the first byte sent to the refusal. */
export const limits: Section = async ({ serve }) => {
  const server = await serve({ env: HEAP_CAP });
  await server.api.call("PUT", `/sources/${SOURCE}`, { type: "push" });
  const rows = [];
  for (const [name, [route, bodyOf, refusal]] of Object.entries(OVERSIZED)) {
    const body = Buffer.from(bodyOf());
    const before = cpuOf(server.child.pid).own;
    const { ms, result } = await timed(() => answerTo(server, route, body));
    expect(result.detail, name).toMatch(refusal);
    rows.push([name, size(body.length), millis(ms), millis(cpuOf(server.child.pid).own - before)]);
  }
  return [["Input", "Size", "Refused after", "CPU time"], ...rows];
};
