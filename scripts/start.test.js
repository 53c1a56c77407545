import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "./run.js";

test.each([
  ["--port N", (port) => ({ args: ["--log-level", "warn", "--port", port] })],
  ["--port=N", (port) => ({ args: [`--port=${port}`] })],
  ["DRIFTGATE_PORT", (port) => ({ env: { DRIFTGATE_PORT: port } })],
])("a taken port given by %s is said before any install or build", async (_, given) => {
  const squatter = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void squatter.close());
  await once(squatter, "listening");
  const port = String(squatter.address().port);

  const { args = [], env } = given(port);
  const options = { cwd: ROOT, env: { PATH: process.env.PATH, ...env }, encoding: "utf8" };
  expect(spawnSync(process.execPath, ["scripts/start.js", ...args], options)).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(`^Port ${port} on 127.0.0.1 is already in use.*npm start -- --port`),
  });
});
