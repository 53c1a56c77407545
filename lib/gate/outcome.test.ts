import { expect, test } from "vitest";
import { bundledShape, compareWrite } from "../plan";
import { Vault } from "../store/vault";
import { outcomeOf, progressOf } from "./outcome";

const vault = new Vault("key");
const pod = (spec, metadata = {}) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "web", namespace: "shop", uid: "1", ...metadata },
  spec,
});
const running = (env, more = {}) =>
  pod({ containers: [{ name: "web", env: Object.entries(env).map(([name, value]) => ({ name, value })) }], ...more });
const update = (before, after, rules = []) =>
  compareWrite({ verb: "update", before, after }, bundledShape(after), rules);
const CLOCK = [{ compare: "ignore", paths: ["spec.containers[*].env[name=AT]"] }];

test("the live object tells whether an update was made, whatever else has changed", () => {
  const [before, after] = [running({ A: "0", AT: "0" }), running({ A: "1", AT: "1" })];
  const outcome = outcomeOf({ verb: "update", before, after }, update(before, after, CLOCK).triggering, vault);
  const lives = [running({ AT: "5", A: "1" }), running({ A: "0", AT: "5" }), running({ A: "7" }), null];
  expect(lives.map((live) => progressOf(outcome, live, vault))).toEqual(["made", "not-made", "overtaken", "overtaken"]);
});
