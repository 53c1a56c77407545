import { setTimeout as sleep } from "node:timers/promises";
import { drawsOf } from "../../../manifest/drawn-text";
import { identityOf, type KubeObject } from "../../../manifest/identity";
import { equal } from "../../../manifest/json";
import { ManifestError, type Manifest } from "../../../manifest/parse";
import { isInName, valueIn, type Drawn, type Place } from "../../../manifest/provenance";
import { isSecret } from "../../../manifest/secret";
import { FetchError } from "../../../model/error";
import type { ClusterView } from "./cluster-view";
import { counterparts, drawsBetween, isScalar, keyOfPlace, placesThatDiffer } from "./draws";
import { AS_IT_IS, Lookups, WITH_DECOYS, WITHOUT_SECRETS } from "./lookups";
import { DISTINCTIVE_LENGTH, isName, isNamespace, isPodAnnotation, SPELLINGS, type Rendered } from "./standing";
import type { Conditions, Templating } from "./template";

/** An object of a rendering, and what its values were found to depend on. */
export interface Studied extends Rendered {
  origin: Manifest["origin"];
  /** Values that the chart copied from the live object itself. */
  copied: Drawn[];
  secret: Place[];
  borrows?: true;
  borrowsName?: true;
  /** The same object as it is rendered with no real Secret, if any was looked up. All of it may be shown. */
  safe?: KubeObject;
  unknown?: string;
}

export interface Study {
  items: Studied[];
  /** Why a template could not be rendered truly, by its file. */
  blocked: Map<string, string>;
}

export interface Subject {
  templating: Templating;
  view: ClusterView;
  /** Whether a template asks the time. */
  readsClock: boolean;
}

const MOST_DENIALS = 40;
const NOT_SHOWN = "Driftgate could not show that without showing the value.";

/** Renders a chart several times, with one thing changed each time, to learn what each value depends on. */
export async function study(subject: Subject, revision: Conditions["revision"]): Promise<Study> {
  const { templating, view, readsClock } = subject;
  const lookups = new Lookups(view);
  const render = (own: Lookups = new Lookups(view)): Promise<Manifest[]> =>
    templating
      .render({ revision, lookUp: own.lookUp })
      .catch((error: unknown) => explain(subject, revision, own, error));

  const first = await render(lookups);
  if (readsClock) await sleep(1000);
  const again = [counterparts(first, await render())];
  // Two draws may begin or end alike.
  if (first.some(({ object }, index) => !equal(object, again[0]?.[index]?.object)))
    again.push(counterparts(first, await render()));
  const items = first.map(({ object, origin }, index): Studied => {
    const others = again.flatMap((rendering) => rendering[index]?.object ?? []);
    return { object, origin, file: origin.file ?? "", drawn: drawsBetween(object, others), copied: [], secret: [] };
  });

  markSharedDraws(items);
  const safe = lookups.sawSecrets ? await renderSafely(subject, revision) : undefined;
  if (safe) markSecrets(items, safe.manifests);
  await markCopies(subject, revision, items, lookups);
  if (lookups.found.some(({ lookup }) => !isSecret(lookup))) await markBorrowers(subject, revision, items);
  return { items, blocked: await blame(subject, revision, items, lookups, safe?.lookups ?? lookups) };
}

/** Finds the objects that come out otherwise when no lookup but a Secret's finds anything. */
async function markBorrowers({ templating, view }: Subject, revision: number | null, items: Studied[]): Promise<void> {
  const { lookUp } = new Lookups(view, (lookup, sight) => (isSecret(lookup) ? sight : { kind: "missing" }));
  const blind = await templating.render({ revision, lookUp }).catch((error: unknown) => void noneIfChartFault(error));
  const others = counterparts(items, blind ?? []);
  for (const [index, item] of items.entries()) {
    const other = others[index];
    const known = [...item.drawn, ...item.copied].map(({ at }) => at);
    const isKnown = (place: Place): boolean => known.some((at) => equal(at, place.slice(0, at.length)));
    const places = other && placesThatDiffer(item.object, other.object);
    if (!places || places.some(isInName)) item.borrowsName = true;
    if (item.borrowsName || !places?.every(isKnown)) item.borrows = true;
  }
}

export function isChartFault(error: unknown): error is FetchError | ManifestError {
  return error instanceof FetchError || error instanceof ManifestError;
}

/** A complaint may quote whatever the chart has read, so it is taken from a rendering that read no real Secret. */
async function explain(subject: Subject, revision: number | null, lookups: Lookups, error: unknown): Promise<never> {
  if (!isChartFault(error)) throw error;
  if (lookups.sawSecrets) {
    await subject.templating.render({ revision, lookUp: new Lookups(subject.view, WITH_DECOYS).lookUp });
    throw new FetchError("The chart fails on the value of a Secret that it looks up, so its complaint is not shown.");
  }
  const [denial] = lookups.denials;
  if (denial !== undefined) error.message += ` The chart found nothing when it looked up ${denial}.`;
  throw error;
}

/** A chart that parses a Secret, as for a certificate, fails on a decoy, and may insist on one in an upgrade. */
async function renderSafely(
  { templating, view }: Subject,
  revision: number | null,
): Promise<{ manifests: Manifest[]; lookups: Lookups }> {
  const tries = [
    { revision, lookups: new Lookups(view, WITH_DECOYS) },
    { revision, lookups: new Lookups(view, WITHOUT_SECRETS) },
    { revision: null, lookups: new Lookups(view, WITHOUT_SECRETS) },
  ];
  let complaint = "";
  for (const { revision, lookups } of tries) {
    try {
      return { manifests: await templating.render({ revision, lookUp: lookups.lookUp }), lookups };
    } catch (error) {
      if (!isChartFault(error)) throw error;
      complaint ||= error.message;
    }
  }
  throw new FetchError(
    `The chart renders only with real Secrets, so nothing in it is known to be safe to show. ${complaint}`,
  );
}

function markSecrets(items: Studied[], safeRendering: Manifest[]): void {
  const safes = counterparts(items, safeRendering);
  for (const [index, item] of items.entries()) {
    const safe = safes[index];
    const places = safe ? placesThatDiffer(item.object, safe.object) : [];
    const isDrawn = (at: Place): boolean => item.drawn.some((drawn) => equal(drawn.at, at));
    if (!safe || places.some((at) => (isName(at) ? !isDrawn(at) : isNamespace(at)))) throw secretName(item);
    // Even a line number can be made of a value.
    [item.safe, item.origin] = [safe.object, safe.origin];
    const isValue = (at: Place): boolean => isScalar(valueIn(item.object, at)) && isScalar(valueIn(safe.object, at));
    if (places.every(isValue)) item.secret.push(...places.filter((at) => !isName(at) && !isData(item, at)));
    else {
      const unknown = `Which fields it has depends on the value of a Secret that its chart looks up. ${NOT_SHOWN}`;
      Object.assign(item, { object: safe.object, drawn: [], secret: [], unknown });
    }
  }
}

export function secretName({ file }: Rendered): FetchError {
  return new FetchError(
    `In ${file}, the value of a Secret decides an object's name, or whether it exists. ${NOT_SHOWN}`,
  );
}

function isData({ object }: Rendered, at: Place): boolean {
  return isSecret(object) && at[0] === "data";
}

/** A draw that is in a Secret will be replaced by that Secret's live value, wherever else it is. */
function markSharedDraws(items: Studied[]): void {
  const fields = items.flatMap((item) =>
    item.drawn
      .filter(({ at }) => !isName(at) && !isNamespace(at))
      .map(({ at, parts = [] }) => ({ item, at, draws: drawsOf(parts) })),
  );
  // An annotation of a Secret may hold a copy of its data.
  const secrets = fields
    .filter(({ item, at }) => isSecret(item.object) && !equal(at.slice(0, 2), ["metadata", "labels"]))
    .flatMap(({ draws }) => SPELLINGS.flatMap((spell) => draws.map(spell)));
  // Draws that stand close together count as one, so either may hold the other.
  const isSecretDraw = (draw: string): boolean =>
    secrets.some((secret) => draw.includes(secret) || (draw.length >= DISTINCTIVE_LENGTH && secret.includes(draw)));
  for (const { item, at, draws } of fields) if (!isData(item, at) && draws.some(isSecretDraw)) item.secret.push(at);
}

/** A value that the chart reads from the live object must not be written back over a later one. */
async function markCopies(
  subject: Subject,
  revision: number | null,
  items: Studied[],
  { found }: Lookups,
): Promise<void> {
  const { templating, view } = subject;
  const identity = ({ lookup }: Pick<(typeof found)[number], "lookup">): string =>
    identityOf({ ...lookup, name: lookup.name ?? "" });
  const bodies = new Map(found.map((each) => [identity(each), each.body]));
  if (bodies.size === 0) return;
  const own = await Promise.all(items.map(async ({ object }) => identityOf(await view.place(object))));

  const isOwnPlain = (each: Parameters<typeof identity>[0]): boolean =>
    !isSecret(each.lookup) && own.includes(identity(each));
  const { lookUp } = new Lookups(view, (lookup, sight) => (isOwnPlain({ lookup }) ? { kind: "missing" } : sight));
  const fresh = found.some(isOwnPlain) ? await templating.render({ revision, lookUp }).catch(noneIfChartFault) : [];
  const withoutLive = counterparts(items, fresh);
  const onlyOwnSecrets = found.every((each) => !isSecret(each.lookup) || own.includes(identity(each)));

  for (const [index, item] of items.entries()) {
    const { object } = item;
    const [live, other] = [bodies.get(own[index] ?? ""), isSecret(object) ? item.safe : withoutLive[index]?.object];
    const drawn = new Set(item.drawn.map(({ at }) => keyOfPlace(at)));
    const isNew = (at: Place): boolean => !drawn.has(keyOfPlace(at));
    item.copied = (live && other ? placesThatDiffer(object, other) : [])
      .filter((at) => isNew(at) && equal(valueIn(object, at), valueIn(live, at)))
      .map((at) => ({ at, ...(isData(item, at) && { encoded: true }) }));
    // The checksum of such a Secret was drawn at random for the install, when there was nothing to look up.
    for (const at of onlyOwnSecrets ? item.secret.filter((each) => isPodAnnotation(each) && isNew(each)) : []) {
      const value = valueIn(object, at);
      if (typeof value === "string") item.drawn.push({ at, parts: ["", value, ""] });
    }
  }
}

export function noneIfChartFault(error: unknown): Manifest[] {
  if (isChartFault(error)) return [];
  throw error;
}

/** Lets each denied lookup fail in turn, since Helm then names the template that made it. */
async function blame(
  { templating, view }: Subject,
  revision: number | null,
  items: Studied[],
  { denials }: Lookups,
  safe: Lookups,
): Promise<Study["blocked"]> {
  const blocked: Study["blocked"] = new Map();
  for (const [turn, denial] of denials.entries()) {
    const reason = `Its chart looks up ${safe.denials.includes(denial) ? denial : "something that it may not read"}.`;
    const { lookUp } = new Lookups(view, AS_IT_IS, turn);
    const file =
      turn < MOST_DENIALS &&
      (await templating.render({ revision, lookUp }).then(
        () => undefined,
        (error: unknown) => (noneIfChartFault(error), templating.templateIn(error as Error)),
      ));
    for (const each of file ? [file] : items.map((item) => item.file))
      if (!blocked.has(each)) blocked.set(each, reason);
    if (!file) break;
  }
  return blocked;
}
