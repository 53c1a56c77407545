const STEP = /\.?([^.[\]]+)|\[("(?:[^"\\]|\\.)*")\]|\[(\d+)\]|\[([^\]]+)\]/g;

/** The value at a path in a case. It shares no code with the planner, and any `key=value` picks a list item. */
export function lookUp(object, path: string) {
  return [...path.matchAll(STEP)].reduce((value, [, name, quoted, index, keys]) => {
    if (keys === undefined) return value?.[name ?? index ?? JSON.parse(quoted)];
    const wanted = keys.split(",").map((pair) => pair.split("="));
    return value?.find((item) => wanted.every(([key, text]) => String(item[key]) === text));
  }, object);
}

export function within(path: string, parent: string) {
  return path === parent || path.startsWith(`${parent}.`) || path.startsWith(`${parent}[`);
}

const UNPREDICTABLE = ["deployment.kubernetes.io/revision", "nodePort", "healthCheckNodePort"];

/** What a prediction must get right: everything but status, bookkeeping and newly allocated ports. */
export function predictable(object) {
  if (!object) return null;
  const { uid, labels = {}, annotations = {}, finalizers } = object.metadata;
  const strip = (value) => {
    if (Array.isArray(value)) return value.map(strip);
    if (typeof value !== "object" || value === null) return value;
    const entries = Object.entries(value).filter(([key]) => !UNPREDICTABLE.includes(key));
    return Object.fromEntries(entries.map(([key, child]) => [key, strip(child)]));
  };
  return strip({ ...object, metadata: { uid, labels, annotations, finalizers }, status: undefined });
}
