import { onTestFinished } from "vitest";
import { NO_ACCESS } from "../../lib/config/fetch-access";
import { sourceSettingsSchema } from "../../lib/model/records";
import { Fetcher } from "../../lib/sources/remotes/fetcher";
import { fetchSource } from "../../lib/sources/types";

/** Lasts until the test ends. */
export function fetcherForTest(access = {}, parts = {}) {
  const fetcher = new Fetcher({ ...NO_ACCESS, ...access }, parts);
  onTestFinished(() => fetcher.close());
  return fetcher;
}

/** Fetches and renders a source, with no store. Null if `last` is still current. */
export function loadSource(given, { access = {}, fetcher = fetcherForTest(access), ...options } = {}) {
  const settings = sourceSettingsSchema.parse(given);
  const home = settings.url && { url: settings.url, credential: settings.credential };
  return fetcher.visit({ home }, async (visit) => {
    const all = { name: "app", declared: false, ...options, access: fetcher.access, visit };
    const fetched = await fetchSource(settings, all);
    return fetched.unchanged ? null : { ...fetched, ...(await fetched.render()), pins: visit.pins };
  });
}
