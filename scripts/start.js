import { once } from "node:events";
import { createServer } from "node:net";
import { parseArgs } from "node:util";
import { fail } from "./run.js";
import { setUp } from "./set-up.js";

await checkPort();
await setUp();

// The demo runs in this very process, so it gets every signal and sets the exit code.
process.argv.splice(2, 0, "demo");
await import(new URL("../lib/cli/bin.js", import.meta.url).href);

/** Spares the user a whole build before hearing that the port is taken. Any other fault is for the command to name. */
async function checkPort() {
  const { values } = parseArgs({
    strict: false,
    options: {
      host: { type: "string", default: process.env.DRIFTGATE_HOST || "127.0.0.1" },
      port: { type: "string", default: process.env.DRIFTGATE_PORT || "3000" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) return;
  const [host, port] = [String(values.host), Number(String(values.port))];
  try {
    const probe = createServer((socket) => socket.destroy()).listen(port, host);
    await once(probe, "listening");
    await once(probe.close(), "close");
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EADDRINUSE") return;
    fail(`Port ${port} on ${host} is already in use. Stop what is using it, or run: npm start -- --port ${port + 1}`);
  }
}
