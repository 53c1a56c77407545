import { equal } from "../../manifest/json";
import { ownersOf, type Writer } from "../ownership";
import { hasHistory } from "./manifest-moved";
import { fieldName, type Site } from "./site";

export type Mover = "controller" | "deployer" | "person" | "nobody";

/** Those who share a field all want it, so a controller's need of it counts most. */
const SHARING: readonly Mover[] = ["controller", "deployer", "person"];

/** The third question: as what did the owners of the live value write it? */
export function moverOf(site: Site): Mover {
  const movers = ownersOf(site.claims).map((writer) => actingAs(writer, site));
  // Any owner of an atomic value may have written this part of it.
  return (site.inAtomic ? SHARING.toReversed() : SHARING).find((mover) => movers.includes(mover)) ?? "nobody";
}

function actingAs(writer: Writer, site: Site): Mover {
  if (writer.role !== "ours") return writer.role === "hand" ? "person" : "controller";
  return cameFromManifest(writer, site) ? "deployer" : "controller";
}

/** A deployer also owns what no manifest had: its own finalizer, what it inherited, and what it wrote back for others. */
function cameFromManifest(writer: Writer, site: Site): boolean {
  const { lastAppliedAt } = site.context;
  if (writer.ownsLastApplied && lastAppliedAt) {
    const whole = atomicValueAround(site);
    const applied = lastAppliedAt(whole.observedPath);
    return !equal(applied, whole.desired) && !(site.inAtomic && equal(applied, whole.earlier));
  }
  const list = site.path.length === 3 && fieldName(site.parent?.parent) === "metadata" && fieldName(site.parent);
  if (list === "finalizers" && !writer.applies) return false;
  if (!hasHistory(site)) return true;
  // A patch writes an atomic value whole, and a recreate writes the old object's owners.
  if (writer.isSelf) return !site.inAtomic && !isAtomic(site) && list !== "ownerReferences";
  return !writer.alsoControls;
}

function isAtomic({ shape, observed }: Site): boolean {
  return shape.atomic || (shape.form === "open" && Array.isArray(observed));
}

function atomicValueAround(site: Site): Site {
  return site.inAtomic && site.parent ? atomicValueAround(site.parent) : site;
}
