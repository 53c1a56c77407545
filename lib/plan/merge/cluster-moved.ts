import { isInstruction } from "../../kinds/conventions";
import { SHARED_LISTS } from "../../kinds/structure";
import { isOperationalMark, isPlaceholder, isRequest, isRespelt } from "../../kinds/rewrites";
import { likeliestWriter, ownersOf } from "../ownership";
import { hasHistory, manifestMove } from "./manifest-moved";
import { moverOf, type Mover } from "./mover";
import { isOmittedZero } from "./omitted";
import { fieldName, isLabelsOrAnnotations, isListItem, stays, WRITE, type Ruling, type Site } from "./site";
import { widens } from "./widening";

/** The second question, for a place where the manifest is as it was, or where that is not known. */
export function byCluster(site: Site): Ruling {
  const mover = moverOf(site);
  if (isMark(site, mover)) return stays("foreign", "It asks a tool for something, and is no setting, so it stays.");
  if (isWrittenBack(site, mover))
    return stays("equivalent", "A controller wrote the same value back in another spelling.");
  if (mover === "person" || mover === "deployer") return WRITE;
  if (site.desired === undefined) return added(site, mover);
  // With neither an owner nor a history, the manifest is as likely to have moved as the cluster.
  return mover === "controller" || hasHistory(site) ? rewritten(site, mover) : WRITE;
}

function isMark(site: Site, mover: Mover): boolean {
  if (site.desired === undefined && isRequest(site.context.observed, site.path)) return true;
  const key = fieldName(site) ?? "";
  if (!isLabelsOrAnnotations(site.parent) || site.observed === undefined) return false;
  if (site.desired !== undefined) return isOperationalMark(key) && (mover !== "deployer" || hasHistory(site));
  return isOperationalMark(key) || (mover === "person" && isInstruction(key));
}

/** Flux is the controller of its own kinds, so it respells too. In a built-in kind, text is only ever text. */
function isWrittenBack(site: Site, mover: Mover): boolean {
  const { context, shape, claims } = site;
  if (mover === "person" || shape.isBytes || (context.isBuiltIn && shape.form !== "open")) return false;
  if (!isRespelt(site.desired, site.observed)) return false;
  return mover === "controller" || hasHistory(site) || ownersOf(claims).some((it) => it.alsoControls && !it.applies);
}

/** What a controller added stays, and so does what nobody owns. */
function added(site: Site, mover: Mover): Ruling {
  const writer = likeliestWriter(site.claims);
  if (!site.claims.some((claim) => claim.writer.isSpared) && widens(site)) {
    const by = writer ? ` by ${writer.manager}` : "";
    return { kind: "write", reason: `It was added in the cluster${by}, and widens privilege or exposure.` };
  }
  if (site.inAtomic && !isKnownAddition(site, mover)) return WRITE;
  if (mover === "nobody" && site.context.removesUnowned && !hasHistory(site)) return WRITE;
  return stays(
    "foreign",
    writer && writer.role !== "ours"
      ? `${writer.manager} set it, so it is not the manifest's to remove.`
      : "No manifest is known to have set it, so it stays.",
  );
}

/** Whoever touches an atomic value owns all of it, so only a previous manifest that had that value tells the parts apart. */
function isKnownAddition(site: Site, mover: Mover): boolean {
  if (site.earlier !== undefined && manifestMove(site) === "none") return false;
  if ((site.parent?.shape.row ?? "") in SHARED_LISTS) return mover === "controller" || hasHistory(site);
  return hasHistory(site) && site.parent !== null && wasStated(site.parent);
}

/** Whether the previous manifest had the list item, or else the atomic value, that this is or lies in. */
function wasStated(site: Site): boolean {
  return site.inAtomic && site.parent && !isListItem(site) ? wasStated(site.parent) : site.earlier !== undefined;
}

/** A controller's change to a value that the manifest states is drift, unless it leaves the manifest's meaning whole. */
function rewritten(site: Site, mover: Mover): Ruling {
  const { desired, observed } = site;
  if (observed === undefined) {
    return isOmittedZero(site, mover)
      ? stays("equivalent", "A controller left this empty value out when it wrote the object back.")
      : WRITE;
  }
  if (isPlaceholder(fieldName(site), desired) && !isListItem(site) && !widens(site))
    return stays("foreign", "The manifest only holds a place here, and a controller has filled it.");
  return WRITE;
}
