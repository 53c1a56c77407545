/** How drift can end, and the words for each. */
export const DRIFT_ENDINGS = {
  applied: "put back by an approved write",
  undone: "put back in the cluster",
  adopted: "taken into the manifest",
  replaced: "replaced by a release",
  excused: "excused by a rule or a setting",
  deleted: "deleted with the object",
  untracked: "no longer compared",
} as const;
export type DriftEnding = keyof typeof DRIFT_ENDINGS;

/** What a plot of drift may cover, from the shortest to the longest. */
export const SPANS = ["hour", "day", "week", "month"] as const;
export type Span = (typeof SPANS)[number];
