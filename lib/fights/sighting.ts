import { OWN_MANAGER } from "../kinds/managers";
import type { KubeObject, ObjectRef } from "../manifest/identity";
import type { Json } from "../manifest/json";
import type { FightWriter } from "../model/records";

/** What one write did to one field. */
export interface Move {
  path: string;
  from: Json | undefined;
  to: Json | undefined;
  /** Null if `managedFields` do not say. */
  manager: string | null;
  /** Nobody else held the field, so its manager only changed its own mind. */
  wasOwn: boolean;
}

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
  /** The fields that the engine has found restless. The sighting is then about those alone. */
  restless?: Move[] | undefined;
}

export interface Fights {
  /** Never throws, and never waits for the store. */
  saw(sighting: Sighting): void;
}

export function isDriftgate({ user, manager }: FightWriter): boolean {
  return user === null && manager === OWN_MANAGER;
}

/** A removal leaves no trace in `managedFields`, so a watch cannot tell who made it. */
export function isUnknown({ user, manager }: FightWriter): boolean {
  return user === null && manager === null;
}

/** Whether these are known to be two. Driftgate reports its own writes, so an unknown writer is another than it. */
export function areTwo(a: FightWriter, b: FightWriter): boolean {
  if (isDriftgate(a) !== isDriftgate(b)) return true;
  return (["user", "manager"] as const).some((name) => a[name] !== null && b[name] !== null && a[name] !== b[name]);
}

/** Each writer once, under all the names that it was seen by. */
export function distinct(writers: readonly FightWriter[]): FightWriter[] {
  const found: FightWriter[] = [];
  for (const writer of writers) {
    const same = found.find(
      (other) =>
        !areTwo(writer, other) &&
        (isUnknown(writer) ? isUnknown(other) : shares(writer, other, "user") || shares(writer, other, "manager")),
    );
    if (!same) found.push({ ...writer });
    else Object.assign(same, { user: same.user ?? writer.user, manager: same.manager ?? writer.manager });
  }
  return found;
}

function shares(a: FightWriter, b: FightWriter, name: keyof FightWriter): boolean {
  return a[name] !== null && a[name] === b[name];
}
