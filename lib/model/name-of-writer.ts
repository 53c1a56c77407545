import { OWN_MANAGER } from "../kinds/managers";
import type { FightWriter } from "./records";

export function nameOfWriter({ user, manager }: FightWriter): string {
  if (user !== null) return manager === null ? user : `${manager} (${user})`;
  return manager === OWN_MANAGER ? "Driftgate" : (manager ?? "an unknown writer");
}
