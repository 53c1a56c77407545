const PURE = ["manifest", "plan", "kinds", "report"];

/** What each other folder of lib may import, beside itself and the pure ones. */
const LAYERS = {
  api: [],
  pace: [],
  cluster: ["pace"],
  config: ["api", "auth", "policy"],
  fetch: ["api", "pace"],
  library: [],
  policy: ["api"],
  sandbox: ["store", "library"],
  store: ["api", "pace", "policy"],
  fights: ["api", "store"],
  auth: ["api", "policy", "store", "fetch", "review"],
  ops: ["api", "fights", "store", "review", "engine"],
  review: ["api", "policy", "store"],
  gate: ["api", "store", "cluster", "review", "sources", "fights"],
  sources: ["api", "pace", "policy", "store", "cluster", "review", "fetch"],
  engine: ["api", "pace", "fights", "gate", "fetch", "store", "cluster", "review", "sources"],
  notify: ["api", "store", "cluster", "config", "fetch", "review"],
  cli: [
    "api",
    "fights",
    "gate",
    "notify",
    "pace",
    "store",
    "cluster",
    "config",
    "fetch",
    "review",
    "sources",
    "engine",
    "auth",
    "ops",
    "sandbox",
  ],
};

const inLib = (folders) => `^lib/(${folders.join("|")})/`;
const forbid = (name, comment, from, to) => ({ name, comment, severity: "error", from, to });

/** @type {import("dependency-cruiser").IConfiguration} */
const config = {
  forbidden: [
    forbid("no-cycles", "Imports point one way.", {}, { circular: true }),
    forbid("resolvable", "An import that cannot be followed would escape these rules.", {}, { couldNotResolve: true }),
    forbid(
      "pure",
      "Planning uses no network, disk or framework, so it runs anywhere and is tested with plain data.",
      { path: inLib(PURE) },
      { pathNot: [inLib(PURE), "node_modules/(zod|js-yaml|diff|fastest-levenshtein)/", "^(node:)?crypto$"] },
    ),
    forbid(
      "reports-follow-plans",
      "lib/report presents plans, and has no say in them.",
      { path: inLib(["manifest", "plan", "kinds"]) },
      { path: inLib(["report"]) },
    ),
    forbid(
      "crypto-for-the-digest-only",
      "The rest of the pure code also runs in a browser.",
      { path: inLib(PURE), pathNot: "^lib/plan/digest\\.ts$" },
      { path: "^(node:)?crypto$" },
    ),
    ...Object.entries(LAYERS).map(([layer, below]) =>
      forbid(
        `${layer}-layer`,
        `lib/${layer} stands on ${[...below, ...PURE].join(", ")}.`,
        { path: inLib([layer]) },
        { path: "^(lib|app|components|e2e|scripts)/", pathNot: inLib([layer, ...below, ...PURE]) },
      ),
    ),
    forbid(
      "known-layers",
      "A new folder in lib needs its place in LAYERS.",
      { path: "^lib/", pathNot: inLib([...PURE, ...Object.keys(LAYERS)]) },
      {},
    ),
    forbid(
      "through-the-facade",
      "Next evaluates a module once per bundle, so pages reach the running engine only through lib/api's facade.",
      { path: "^(app|components)/" },
      { path: "^lib/", pathNot: inLib(["api", ...PURE]), dependencyTypesNot: ["type-only"] },
    ),
    forbid(
      "components-only-draw",
      "Routes use components, never the reverse.",
      { path: "^components/" },
      { path: "^app/" },
    ),
  ],
  options: {
    exclude: "\\.test\\.ts$",
    doNotFollow: "node_modules",
    tsConfig: { fileName: "tsconfig.json" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "require", "node", "default"] },
  },
};

export default config;
