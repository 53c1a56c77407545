import { configMap, inNamespace } from "./engine";

const object = (name, level, more?) => configMap(name, { level }, more);

/** Each kind of change to a ConfigMap: what is there first, what is wanted next, and the writes that it takes. */
export const CHANGES = {
  update: { from: (name) => object(name, "1"), to: (name) => object(name, "2"), verbs: ["patch"] },
  create: { from: () => null, to: (name) => object(name, "2"), verbs: ["create"] },
  delete: { from: (name) => object(name, "1"), to: () => null, verbs: ["delete"] },
  recreate: {
    from: (name) => object(name, "1", { immutable: true }),
    to: (name) => object(name, "2", { immutable: true }),
    verbs: ["delete", "create"],
  },
};

/** Leaves one pending reconciliation for each `[name, verdict]`, in a source that prunes. Gives what it now wants. */
export async function stageChanges(admin, namespace, push, changes: [string, keyof typeof CHANGES][]) {
  const side = (which) => changes.flatMap(([name, verdict]) => CHANGES[verdict][which](name) ?? []);
  await Promise.all(side("from").map((one) => admin.apply(inNamespace(namespace, one), { manager: "kubectl" })));
  await push(side("from"));
  await push(side("to"));
  return side("to");
}

/** What two servers must agree on about a source's objects, whatever their histories. */
export function gist({ name, plan: { verdict, verified, fields, patch, problems } }) {
  // Each has its own time at which it first saw a drift.
  return { name, verdict, verified, fields: fields.map((field) => ({ ...field, drift: undefined })), patch, problems };
}
