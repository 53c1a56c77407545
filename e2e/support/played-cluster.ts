/** As much of a cluster as Helm needs to render a chart that looks nothing up. */
export function playedCluster(apiVersions: string[] = []) {
  const resources = (groupVersion) => ({ kind: "APIResourceList", apiVersion: "v1", groupVersion, resources: [] });
  const groups = apiVersions.map((groupVersion) => {
    const [name, version] = groupVersion.split("/");
    return { name, versions: [{ groupVersion, version }] };
  });
  const bodies = {
    "/version": { major: "1", minor: "33", gitVersion: "v1.33.7" },
    "/api": { kind: "APIVersions", versions: ["v1"] },
    "/api/v1": resources("v1"),
    "/apis": { kind: "APIGroupList", apiVersion: "v1", groups },
    ...Object.fromEntries(apiVersions.map((each) => [`/apis/${each}`, resources(each)])),
  };
  return {
    get: async (path) => (bodies[path] ? { kind: "success", body: bodies[path] } : { kind: "failure", code: 404 }),
    reaches: () => true,
    held: async () => [],
  };
}
