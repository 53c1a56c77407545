import { hash, X509Certificate } from "node:crypto";
import { conventionFor } from "../../../kinds/conventions";
import {
  drawsIn,
  drawsOf,
  PEM_BLOCK,
  SALTED_HASH,
  textOf,
  valueOfParts,
  withDraws,
} from "../../../manifest/drawn-text";
import { groupKindOf, type KubeObject } from "../../../manifest/identity";
import { equal, type Json, type JsonObject } from "../../../manifest/json";
import { provenanceOf, replacedIn, type Drawn, type Place } from "../../../manifest/provenance";
import { counterpartIn } from "../../../plan";
import { hashOf } from "./draws";

/** One object of a rendering, while its values are settled. */
export interface Rendered {
  object: KubeObject;
  file: string;
  drawn: Drawn[];
}

/** The versions of an object in which an earlier draw may be found. */
export interface Past {
  live?: JsonObject | undefined;
  /** As its source holds it now. */
  held?: KubeObject | undefined;
  /** As its source held it when it was last in sync. */
  previous?: KubeObject | undefined;
  /** As Helm's release record has it. */
  recorded?: KubeObject | undefined;
}

interface Field {
  owner: Rendered;
  drawn: Drawn;
}

/** How an object looks in the rendering, or in the release record. */
type Version = (item: Rendered) => KubeObject | undefined;

/** Shorter draws occur inside others by chance. */
export const DISTINCTIVE_LENGTH = 6;

type Spelling = (draw: string) => string;

const ENCODINGS: Spelling[] = [(draw) => draw, (draw) => Buffer.from(draw, "latin1").toString("base64")];
const DIGESTS = ["sha1", "sha256", "sha512"].flatMap((algorithm) =>
  ENCODINGS.map(
    (encode): Spelling =>
      (draw) =>
        hash(algorithm, Buffer.from(encode(draw), "latin1")),
  ),
);

/** The forms in which a chart repeats a draw inside other texts. */
export const SPELLINGS = [...ENCODINGS, ...DIGESTS];

/** Puts back the names that earlier renderings drew, wherever the chart uses them. `earlier` is in order of preference. */
export function keepNames(items: readonly Rendered[], earlier: (item: Rendered) => KubeObject[]): void {
  const fields = fieldsOf(items);
  const keyOf = (object: KubeObject): string => `${groupKindOf(object)} ${object.metadata.name}`;
  const taken = new Set(items.map(({ object }) => keyOf(object)));
  const known = new Map<string, string>();
  for (const { owner, drawn } of fields.filter(({ drawn }) => isName(drawn.at))) {
    const { parts = [] } = drawn;
    for (const other of earlier(owner)) {
      const found = drawsIn(other.metadata.name, drawn);
      const fits =
        withDraws(parts, found).join("") === other.metadata.name &&
        drawsOf(parts).every((draw, index) => found[index]?.length === draw.length);
      if (!fits || groupKindOf(other) !== groupKindOf(owner.object) || taken.has(keyOf(other))) continue;
      taken.add(keyOf(other));
      learn(known, drawn, found);
      break;
    }
  }
  for (const field of fields) put(field, recall(known, field.drawn));
}

/**
 * Puts earlier draws in place of this rendering's, so that a password is drawn once and is the same in every object
 * that uses it. A value that follows from something else is drawn again when that changes. `values` stands for the
 * chart's values.
 */
export function keepDraws(items: readonly Rendered[], pastOf: (item: Rendered) => Past, values: string): void {
  const all = fieldsOf(items).filter(({ drawn }) => !isName(drawn.at) && !isNamespace(drawn.at));
  const drawnBy = (fields: Field[]): string[] => fields.flatMap(({ drawn }) => drawsOf(drawn.parts ?? []));
  const annotations = all.filter(({ drawn }) => isPodAnnotation(drawn.at));
  const lasting = drawnBy(all.filter((field) => !annotations.includes(field) && !holds(field.drawn, PEM_BLOCK)));
  const digests = lasting.flatMap((draw) => DIGESTS.map((spell) => spell(draw)));
  // The checksum of a password alone stays as long as that does.
  const follows = (draw: string): boolean => digests.some((digest) => isStartOfDigest(draw, digest));
  const rolling = annotations.filter((field) => !field.drawn.parts || !drawnBy([field]).every(follows));
  const others = all.filter((field) => !rolling.includes(field));
  const inFile = ({ owner }: Field): Field[] => others.filter((other) => other.owner.file === owner.file);
  const certified = others.filter(({ drawn }) => holds(drawn, PEM_BLOCK));
  // With no other draw beside it, a salted hash can only be that of a value.
  const salted = others.filter((field) => inFile(field).every(({ drawn }) => holds(drawn, SALTED_HASH)));
  const plain = others.filter((field) => !certified.includes(field) && !salted.includes(field));

  const fresh: Version = ({ object }) => object;
  const recorded: Version = (item) => pastOf(item).recorded;
  function keep(fields: Field[], basisOf?: (field: Field, version: Version) => string | undefined): void {
    const sources = fields.map((field) => {
      const past = pastOf(field.owner);
      if (!basisOf) return [past.live, past.held, past.recorded];
      field.drawn.basis = basisOf(field, fresh);
      return sourcesFor(field, past, past.recorded && basisOf(field, recorded));
    });
    fill(fields, sources, pastOf);
  }

  keep(plain);
  // One authority signs a template's certificates, so they are drawn again together, wherever the chart repeats them.
  keep(certified, (field, version) => {
    const own = drawnBy(inFile(field));
    const related = certified.filter((other) => drawnBy(inFile(other)).some((draw) => own.includes(draw)));
    return hashOf(related.flatMap((other) => namesCertified(other, version)));
  });
  keep(salted, (_, version) => (version === fresh ? hashOf(values) : undefined));
  const rest = new Map([fresh, recorded].map((version) => [version, hashOf(contentOf(items, version, rolling))]));
  keep(rolling, (_, version) => rest.get(version));
}

/** Whether Helm's record holds just these objects, but for hooks and the annotations that only restart Pods. */
export function isAsRecorded(items: readonly Rendered[], pastOf: (item: Rendered) => Past): boolean {
  const rolling = fieldsOf(items).filter(({ drawn }) => isPodAnnotation(drawn.at));
  return equal(
    contentOf(items, ({ object }) => object, rolling),
    contentOf(items, (item) => pastOf(item).recorded, rolling),
  );
}

export function isPodAnnotation(at: Place): boolean {
  return equal(at.slice(-4, -1), ["template", "metadata", "annotations"]);
}

export function isName(at: Place): boolean {
  return equal(at, ["metadata", "name"]);
}

/** It is shown unmasked, so it must never take a live value that the chart drew elsewhere. */
export function isNamespace(at: Place): boolean {
  return equal(at, ["metadata", "namespace"]);
}

/** Where a value with this basis may be found. Notes in `drawn` the live value that it replaces, if it does. */
function sourcesFor(field: Field, past: Past, recordedBasis: string | undefined): (JsonObject | undefined)[] {
  const { drawn } = field;
  const [held, previous] = [past.held, past.previous].map((manifest) => drawnIn(manifest, drawn.at));
  if (held?.basis === drawn.basis) {
    if (held?.replaces !== undefined) drawn.replaces = held.replaces;
    return [past.held];
  }
  const live = valueFor(field, past.live);
  const isHelms = live !== undefined && equal(live, valueFor(field, past.recorded));
  const liveBasis = (isHelms && recordedBasis === drawn.basis ? recordedBasis : previous?.basis) ?? recordedBasis;
  // With nothing to say what the live value was drawn for, it stands.
  if ((liveBasis ?? drawn.basis) === drawn.basis) return [past.live, past.previous, past.recorded];
  if (live !== undefined) drawn.replaces = live;
  return [];
}

/** Each field takes its draws from the best of its own sources, or from another field that had the same draw. */
function fill(fields: Field[], sources: (JsonObject | undefined)[][], pastOf: (item: Rendered) => Past): void {
  const known = new Map<string, string>();
  const chosen = fields.map((): (string | undefined)[] => []);
  for (let rank = 0; rank < Math.max(0, ...sources.map(({ length }) => length)); rank++) {
    const found = fields.map(({ owner, drawn }, index) => {
      const value = valueFor({ owner, drawn }, sources[index]?.[rank]);
      const own = drawsIn(value, drawn, drawnIn(pastOf(owner).previous, drawn.at));
      learn(known, drawn, own);
      return own;
    });
    for (const [index, { drawn }] of fields.entries())
      chosen[index] = recall(known, drawn).map((shared, at) => chosen[index]?.[at] ?? found[index]?.[at] ?? shared);
  }
  for (const [index, field] of fields.entries()) {
    const { owner, drawn } = field;
    put(field, chosen[index] ?? []);
    const other = sources[index]?.map((source) => valueFor(field, source)).find((value) => value !== undefined);
    if (!drawn.parts && other !== undefined) owner.object = replacedIn(owner.object, drawn.at, other);
  }
}

function learn(known: Map<string, string>, { parts = [] }: Drawn, found: (string | undefined)[]): void {
  for (const [index, draw] of drawsOf(parts).entries()) {
    const standing = found[index];
    if (standing === undefined) continue;
    for (const spell of SPELLINGS) if (!known.has(spell(draw))) known.set(spell(draw), spell(standing));
  }
}

function valueFor({ owner, drawn }: Field, version: JsonObject | undefined): Json | undefined {
  return counterpartIn(version, owner.object, owner.drawn, drawn.at).value;
}

/** Draws that stand close together in one text count as one, so known ones are looked for inside it too. */
function recall(known: ReadonlyMap<string, string>, { parts = [] }: Drawn): (string | undefined)[] {
  return drawsOf(parts).map((draw) => {
    const inner = [...known].filter(([other]) => other.length >= DISTINCTIVE_LENGTH && draw.includes(other));
    const mended = inner.reduce((text, [other, standing]) => text.split(other).join(standing), draw);
    const [, uncut] = [...known].find(([other]) => isStartOfDigest(draw, other)) ?? [];
    return known.get(draw) ?? (inner.length > 0 ? mended : uncut?.slice(0, draw.length));
  });
}

/** Charts cut a digest short to fit it into a label. */
function isStartOfDigest(draw: string, digest: string): boolean {
  return draw.length >= DISTINCTIVE_LENGTH && digest.startsWith(draw) && /^[\da-f]{40,}$/.test(digest);
}

function put({ owner, drawn }: Field, draws: (string | undefined)[]): void {
  if (!drawn.parts) return;
  drawn.parts = withDraws(drawn.parts, draws);
  owner.object = replacedIn(owner.object, drawn.at, valueOfParts(drawn.parts, drawn));
}

function fieldsOf(items: readonly Rendered[]): Field[] {
  return items.flatMap((owner) => owner.drawn.map((drawn) => ({ owner, drawn })));
}

function drawnIn(manifest: KubeObject | undefined, at: Place): Drawn | undefined {
  return provenanceOf(manifest).drawn?.find((drawn) => equal(drawn.at, at));
}

function holds({ parts = [] }: Drawn, pattern: RegExp): boolean {
  return drawsOf(parts).some((draw) => draw.search(pattern) >= 0);
}

function namesCertified({ owner, drawn }: Field, version: Version): string[] {
  const value = valueFor({ owner, drawn }, version(owner));
  return (typeof value === "string" ? (textOf(value, drawn).match(PEM_BLOCK) ?? []) : []).flatMap((block) => {
    try {
      const { subject, subjectAltName } = new X509Certificate(block);
      return [`${subject} ${subjectAltName}`];
    } catch {
      // It is a key.
      return [];
    }
  });
}

/** A release record holds neither hooks nor what is in `crds/`. */
function contentOf(items: readonly Rendered[], version: Version, without: readonly Field[]): Json {
  return items
    .filter(
      ({ object, file }) =>
        conventionFor(["hook"], object) === null && !/(^|\/)crds\//.test(file.split("templates/")[0] ?? ""),
    )
    .map((item) =>
      without
        .filter(({ owner }) => owner === item)
        .reduce<Json>((object, { drawn }) => replacedIn(object, drawn.at, null), version(item) ?? null),
    );
}
