import { get, isObject, type Json, type JsonObject } from "@/lib/manifest/json";
import { printJson } from "@/lib/manifest/json-text";
import type { Field } from "@/lib/plan/types";
import { valueAt, type Slot } from "./locate";
import { pairLines, spreadJson } from "./long-text";
import { markFields, SIDES, type Mark, type Side, type Sides } from "./marks";
import { pairItems, type Pair } from "./pair-items";
import { breakQuoted, yamlLines } from "./yaml-lines";

export interface Cell {
  text: string;
  /** The fields that this line is part of, outermost first. */
  fields: Field[];
}

/** One line of each object, or of one alone. */
export interface Row extends Pair<Cell> {
  differs: boolean;
}

interface Node {
  value: Json;
  mark: Mark | undefined;
  fields: Field[];
}

type Place = "map" | "item";

const SPREAD_NOTE = "JSON, laid out for reading";
const LEADING_KEYS = ["apiVersion", "kind", "metadata", "name", "namespace"];

/** Both objects as YAML, line against line. */
export function alignRows(objects: Sides<JsonObject | null>, fields: Field[]): Row[] {
  const marks = markFields(objects, fields);
  return bodyRows(
    eachSide((side) => ({ value: objects[side], mark: marks[side], fields: [] })),
    "map",
  );
}

function eachSide<T>(make: (side: Side) => T | undefined): Pair<T> {
  return { observed: make("observed"), desired: make("desired") };
}

function childOf(parent: Node | undefined, slot: Slot | undefined): Node | undefined {
  if (!parent || slot === undefined) return undefined;
  const value = valueAt(parent.value, slot);
  const mark = parent.mark?.children.get(slot);
  if (value === undefined) return undefined;
  return { value, mark, fields: mark?.field ? [...parent.fields, mark.field] : parent.fields };
}

function hasBody(value: Json | undefined): boolean {
  return typeof value === "object" && value !== null && Object.keys(value).length > 0;
}

function bodyRows(nodes: Pair<Node>, place: Place): Row[] {
  const lists = { observed: itemsOf(nodes.observed), desired: itemsOf(nodes.desired) };
  const marks = eachSide((side) => nodes[side]?.mark);
  const orderCounts = SIDES.some((side) => nodes[side]?.fields.length || !lists[side].every(isObject));
  return [
    ...keysOf(nodes, place).flatMap((key) =>
      entryRows(
        key,
        eachSide((side) => childOf(nodes[side], key)),
      ),
    ),
    ...pairItems(lists, marks, orderCounts).flatMap((pair) =>
      itemRows(eachSide((side) => childOf(nodes[side], pair[side]))),
    ),
    ...SIDES.flatMap((side) => marks[side]?.unplaced ?? []).map(unplacedRow),
  ];
}

function itemsOf(node: Node | undefined): Json[] {
  return Array.isArray(node?.value) ? node.value : [];
}

/** In a list item, a key that both sides have goes first, so that the dash is on the same row in both. */
function keysOf(nodes: Pair<Node>, place: Place): string[] {
  const values = SIDES.map((side) => nodes[side]?.value);
  const present = new Set(values.flatMap((value) => (isObject(value) ? Object.keys(value) : [])));
  const keys = [...LEADING_KEYS.filter((key) => present.has(key)), ...[...present].sort()];
  const shared = keys.find((key) => values.every((value) => get(value, key) !== undefined));
  return [...new Set(place === "map" || shared === undefined ? keys : [shared, ...keys])];
}

function entryRows(key: string, nodes: Pair<Node>): Row[] {
  const head = textRows(nodes, (value) =>
    hasBody(value) ? yamlLines({ [key]: 0 }).map((line) => line.replace(/ 0$/, "")) : yamlLines({ [key]: value }),
  );
  return [...head, ...indent(bodyRows(nodes, "map"), (side) => (itemsOf(nodes[side]).length > 0 ? "" : "  "))];
}

function itemRows(nodes: Pair<Node>): Row[] {
  const head = textRows(nodes, (value) => (hasBody(value) ? [] : yamlLines([value])));
  const body = bodyRows(nodes, "item");
  const first = eachSide((side) => (hasBody(nodes[side]?.value) ? body.find((row) => row[side]) : undefined));
  return [...head, ...indent(body, (side, row) => (row === first[side] ? "- " : "  "))];
}

/** A long string is compared line by line. */
function textRows(nodes: Pair<Node>, linesOf: (value: Json) => string[]): Row[] {
  const spread = spreadJson(eachSide((side) => nodes[side]?.value));
  function textOf(value: Json, side: Side): string[] {
    if (spread?.[side]) {
      const head = linesOf(0).map((line) => line.replace(/ 0$/, ` |- # ${SPREAD_NOTE}`));
      return [...head, ...spread[side].map((line) => `  ${line}`)];
    }
    const lines = linesOf(value);
    return typeof value === "string" && value.includes("\n") && lines.length === 1
      ? breakQuoted(lines[0] ?? "")
      : lines;
  }
  const observed = nodes.observed ? textOf(nodes.observed.value, "observed") : [];
  const isSame = nodes.observed?.value === nodes.desired?.value;
  const desired = isSame ? observed : nodes.desired ? textOf(nodes.desired.value, "desired") : [];
  const lines = { observed, desired };
  const single = observed.length === 1 && desired.length === 1;
  return (single ? [{ observed: 0, desired: 0 }] : pairLines(observed, desired)).map((pair) => {
    const cells = eachSide((side) => {
      const text = lines[side][pair[side] ?? -1];
      return text === undefined ? undefined : { text, fields: nodes[side]?.fields ?? [] };
    });
    return { ...cells, differs: cells.observed?.text !== cells.desired?.text };
  });
}

/** A comment, because the manifest does not say this: the API server would add it. */
function unplacedRow({ field, rest }: Mark["unplaced"][number]): Row {
  const value = [field.predicted, field.desired, field.observed].find((one) => one !== undefined);
  const text = value === undefined ? `# ${rest}` : `# ${rest}: ${printJson(value)}`;
  return { desired: { text, fields: [field] }, differs: true };
}

function indent(rows: Row[], prefixOf: (side: Side, row: Row) => string): Row[] {
  return rows.map((row) => ({
    ...eachSide((side) => row[side] && { ...row[side], text: prefixOf(side, row) + row[side].text }),
    differs: row.differs,
  }));
}
