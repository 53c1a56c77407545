/** What in a cluster says how an object was deployed, the strongest first. */
export const EVIDENCE = ["helm-record", "last-applied", "managed-fields"] as const;
export type Evidence = (typeof EVIDENCE)[number];

/** Where a manifest that was read from the cluster came from. */
export type Applied = {
  evidence: Evidence;
  /** The field manager that applied it. */
  manager?: string;
  /** Stands for what that manager had applied when the manifest was read. */
  stamp?: string;
  /** For `managed-fields`, the object that the values were read from. */
  uid?: string;
  /** The fields that someone had edited before the values were read, so that their applied values are unknown. */
  unknown?: string[];
  /** Set if nobody can tell which of several manifests was applied last, and says why. */
  uncertain?: string;
  /** Each of those manifests has the object. */
  mustExist?: true;
};
