// Writes lib/kinds/schemas.json from a real API server, one type a line. Run it with `npm run schemas`.
import { writeFileSync } from "node:fs";
import { servedSchemas } from "../e2e/support/served-schemas";
import { startTestCluster } from "../e2e/support/test-cluster";

const cluster = await startTestCluster();
try {
  const lines = Object.entries(await servedSchemas(cluster.admin)).map(
    ([name, schema]) => `${JSON.stringify(name)}:${JSON.stringify(schema)}`,
  );
  writeFileSync("lib/kinds/schemas.json", `{\n${lines.join(",\n")}\n}\n`);
  console.log(`Wrote ${lines.length} types to lib/kinds/schemas.json.`);
} finally {
  await cluster.stop();
}
