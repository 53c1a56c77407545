// Writes lib/kinds/schemas.json from a real API server. Run it with `npm run schemas`.
import { writeFileSync } from "node:fs";
import { servedSchemas } from "../e2e/support/served-schemas";
import { startTestCluster } from "../e2e/support/test-cluster";

const cluster = await startTestCluster();
try {
  writeFileSync("lib/kinds/schemas.json", JSON.stringify(await servedSchemas(cluster.admin)));
} finally {
  await cluster.stop();
}
