import { startPostgres } from "./postgres";

/** With DRIFTGATE_TEST_DATABASE=postgresql, starts the server on which each test's data folder stands for a database. */
export default async function setUp() {
  if (process.env.DRIFTGATE_TEST_DATABASE !== "postgresql" || process.env.DRIFTGATE_TEST_POSTGRES_URL) return undefined;
  const postgres = await startPostgres();
  Object.assign(process.env, { DRIFTGATE_TEST_POSTGRES_URL: postgres.url, DRIFTGATE_TEST_POSTGRES_BIN: postgres.bin });
  return postgres.stop;
}
