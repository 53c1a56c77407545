interface Facts {
  /** Its name in the form, which lists the types in this table's order. */
  label: string;
  /** Whether the server gets its manifests for itself, or they are sent to it, or found in the cluster, or it has none. */
  manifests: "fetched" | "pushed" | "discovered" | "none";
  /** The mode in which the form starts it. */
  firstMode: "apply" | "observe";
  /** Its rules let others' writes pass, where those of other types only quiet drift. */
  rulesAdmitWrites: boolean;
  /** What someone who deletes it has to know. */
  beforeDelete?: string;
}

/**
 * What general code needs to know about each type of source. Pages load it, so it imports no schema. A new type also
 * needs a schema in records/sources.ts, a module in lib/sources/types, and its fields in the form.
 */
const TYPES = {
  git: { label: "Git repository", manifests: "fetched", firstMode: "apply", rulesAdmitWrites: false },
  chart: { label: "Published chart", manifests: "fetched", firstMode: "apply", rulesAdmitWrites: false },
  directory: { label: "Folder on the server", manifests: "fetched", firstMode: "apply", rulesAdmitWrites: false },
  push: { label: "Pushed from CI", manifests: "pushed", firstMode: "apply", rulesAdmitWrites: false },
  gate: {
    label: "Gate on others’ writes",
    manifests: "none",
    firstMode: "observe",
    rulesAdmitWrites: true,
    beforeDelete: "Remove its webhook configuration from the cluster first.",
  },
  discovered: { label: "Found in the cluster", manifests: "discovered", firstMode: "apply", rulesAdmitWrites: false },
} as const satisfies Record<string, Facts>;

export type SourceType = keyof typeof TYPES;
export const SOURCE_TYPES: Record<SourceType, Facts> = TYPES;

/** Narrows a source, or its settings, to the types whose manifests come in these ways. */
export interface WithManifests<How extends Facts["manifests"]> {
  type: { [Type in SourceType]: (typeof TYPES)[Type]["manifests"] extends How ? Type : never }[SourceType];
}

export function isFetched<Source extends { type: SourceType }>(
  source: Source,
): source is Source & WithManifests<"fetched"> {
  return SOURCE_TYPES[source.type].manifests === "fetched";
}

export function isPushed<Source extends { type: SourceType }>(
  source: Source,
): source is Source & WithManifests<"pushed"> {
  return SOURCE_TYPES[source.type].manifests === "pushed";
}

/** Driftgate makes and removes such a source itself. Its manifests are what a deployer has already applied. */
export function isDiscovered<Source extends { type: SourceType }>(
  source: Source,
): source is Source & WithManifests<"discovered"> {
  return SOURCE_TYPES[source.type].manifests === "discovered";
}

/** One that has none has no revisions either, and the engine does not plan it. */
export function hasManifests<Source extends { type: SourceType }>(
  source: Source,
): source is Source & WithManifests<"fetched" | "pushed" | "discovered"> {
  return SOURCE_TYPES[source.type].manifests !== "none";
}
