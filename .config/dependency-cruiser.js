/** The pure core. Each folder imports only those before it. */
const CORE = ["text", "manifest", "kinds", "rules", "plan", "report", "model", "policy"];

const SERVICES = {
  async: [],
  api: [],
  library: [],
  config: ["api"],
  cluster: [],
  store: [],
  review: ["store"],
  fights: ["store"],
  auth: ["api", "config", "store", "review"],
  sources: ["config", "cluster", "store", "review"],
  discovery: ["cluster", "store", "sources"],
  gate: ["cluster", "store", "review", "sources", "fights"],
  notify: ["config", "store", "review"],
  engine: ["config", "cluster", "store", "review", "sources", "discovery", "fights", "gate"],
  forge: ["config", "store", "engine"],
  upkeep: ["store", "review", "engine"],
};
const services = Object.keys(SERVICES);

/** What each other folder of lib may import, beside the core and `async`. */
const LAYERS = {
  ...SERVICES,
  operations: services,
  server: [...services, "operations"],
  sandbox: ["store", "sources", "library"],
  cli: [...services, "operations", "server", "sandbox"],
};

const PROJECT = "^(lib|app|components|e2e|scripts)/";
const inLib = (folders) => `^lib/(${folders.join("|")})/`;
const forbid = (name, comment, from, to) => ({ name, comment, severity: "error", from, to });
const standsOn = (layer, below) =>
  forbid(
    `${layer}-layer`,
    `lib/${layer} may import ${below.join(", ") || "nothing else in lib"}.`,
    { path: inLib([layer]) },
    { path: PROJECT, pathNot: inLib([layer, ...below]) },
  );

/** @type {import("dependency-cruiser").IConfiguration} */
const config = {
  forbidden: [
    forbid("no-cycles", "Imports point one way.", {}, { circular: true }),
    forbid("resolvable", "An import that cannot be followed would escape these rules.", {}, { couldNotResolve: true }),
    forbid(
      "pure",
      "Planning uses no network, disk or framework, so it runs anywhere and is tested with plain data.",
      { path: inLib(CORE) },
      { pathNot: [inLib(CORE), "node_modules/(zod|js-yaml|diff|fastest-levenshtein|croner)/", "^(node:)?crypto$"] },
    ),
    forbid(
      "crypto-for-the-digest-only",
      "The rest of the pure code also runs in a browser.",
      { path: inLib(CORE), pathNot: "^lib/plan/digest\\.ts$" },
      { path: "^(node:)?crypto$" },
    ),
    ...CORE.map((layer, index) => standsOn(layer, CORE.slice(0, index))),
    ...Object.entries(LAYERS).map(([layer, below]) =>
      standsOn(layer, layer === "async" ? [] : [...CORE, "async", ...below]),
    ),
    forbid(
      "known-layers",
      "A new folder in lib needs its place in LAYERS.",
      { path: "^lib/", pathNot: inLib([...CORE, ...Object.keys(LAYERS)]) },
      {},
    ),
    forbid(
      "one-way-into-the-planner",
      "The planner's other files are its own to rearrange.",
      { pathNot: inLib(["plan"]) },
      { path: inLib(["plan"]), pathNot: "^lib/plan/(index|types)\\.ts$" },
    ),
    forbid(
      "no-planner-in-pages",
      "plan/index.ts brings crypto and the bundled schemas, so pages and what they import use plan/types.ts.",
      { path: ["^(app|components)/", inLib(["report", "model", "policy", "api"])] },
      { path: "^lib/plan/index\\.ts$" },
    ),
    forbid(
      "through-the-facade",
      "Next evaluates a module once per bundle, so pages reach the running engine only through lib/api's facade.",
      { path: "^(app|components)/" },
      { path: "^lib/", pathNot: inLib(["api", ...CORE]) },
    ),
    forbid(
      "no-zod-in-the-browser",
      "The records' schemas bring zod, whose probe for eval breaks the content security policy. Import only their types.",
      { path: "^components/" },
      { path: "^lib/model/records/", dependencyTypesNot: ["type-only"] },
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
