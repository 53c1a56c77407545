import type { KubeObject, ObjectRef } from "../manifest/identity";

/** One update of one object, as a watch or the gate saw it. */
export interface Sighting {
  source: string;
  cluster: string;
  ref: ObjectRef;
  /** At the gate, the requester's user name. Otherwise the field manager, or null to go by `managedFields`. */
  writer: string | null;
  /** In milliseconds since the epoch. */
  at: number;
  /** Both unmasked and whole, with `managedFields` and `resourceVersion`. Neither is kept. */
  before: KubeObject;
  after: KubeObject;
  via: "watch" | "gate";
  /** A chart has put a Secret's value in the object. */
  holdsSecrets?: boolean;
}

export interface Fights {
  /** Never throws, and never waits for the store. */
  saw(sighting: Sighting): void;
}
