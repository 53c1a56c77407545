#!/usr/bin/env node
import { existsSync } from "node:fs";

// Next and React read these as they load, so they are set before anything is imported.
process.env.NODE_ENV = "production";
process.env.NEXT_TELEMETRY_DISABLED = "1";

const main = new URL("../../dist/main.js", import.meta.url);
if (!existsSync(main)) {
  console.error("Driftgate is not built yet. Run `npm run build` first.");
  process.exit(2);
}
await import(main.href);
