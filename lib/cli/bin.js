#!/usr/bin/env node
import { existsSync } from "node:fs";
import { setFlagsFromString } from "node:v8";

// Next and React read these as they load, so they are set before anything is imported.
process.env.NODE_ENV = "production";
process.env.NEXT_TELEMETRY_DISABLED = "1";

// On a machine with much memory, V8 lets its heap grow to four times what is in use before it collects.
setFlagsFromString("--heap-growing-percent=80");
// The optimising compiler runs beside the program, and with its usual inlining costs nearly as much as a first review.
setFlagsFromString("--max-inlined-bytecode-size-cumulative=0");

const main = new URL("../../dist/main.js", import.meta.url);
if (!existsSync(main)) {
  console.error("Driftgate is not built yet. Run `npm run build` first.");
  process.exit(2);
}
await import(main.href);
