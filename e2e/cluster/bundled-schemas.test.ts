import { expect, test } from "vitest";
import bundled from "../../lib/kinds/schemas.json";
import { servedSchemas } from "../support/served-schemas";
import { sharedCluster } from "../support/shared-cluster";

test("the bundled schemas are those that the API server publishes (else run `npm run schemas`)", async () => {
  expect(bundled).toEqual(await servedSchemas(sharedCluster().admin));
});
