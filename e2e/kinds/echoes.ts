import { contentOf } from "../../lib/manifest/bookkeeping";
import { startWebhook } from "../support/webhook";
import { kindOf, structsIn, withValue } from "./built-in";
import { placedExamples } from "./examples";

// Admission refuses a Pod in which these are empty before a webhook sees it. Pod templates cover them.
const REFUSED_IN_PODS = /^core\.PodSpec\.(runtimeClassName|preemptionPolicy)$/;

/**
 * What the server makes of objects: pairs of `sent` and `echo`, in which `echo` is `final` if it was accepted.
 * A mutating webhook sees an object after decoding and defaulting but before validation, so generated objects need not
 * be valid, and can reach every field of every type.
 */
export async function collectEchoes(cluster, kinds, namespace: string) {
  const labels = { echo: namespace };
  const echoes = [];
  let seen;
  const webhook = await startWebhook(cluster, {
    operations: ["CREATE"],
    objectSelector: { matchLabels: labels },
    handle({ object }) {
      seen = object;
      return { deny: "Echoed" };
    },
  });
  const dryRun = (kind, sent) => cluster.admin.send("POST", `${kind.path(namespace)}?dryRun=All`, sent);
  const record = (kind, sent, echo, final) => echoes.push({ kind, sent, echo: contentOf(echo), final });

  try {
    for (const kind of kinds.filter((kind) => !isExempt(kind))) {
      const metadata = { name: "echo", labels, ...(kind.namespaced && { namespace }) };
      for (const body of generated(kind)) {
        const sent = { ...body, apiVersion: kind.apiVersion, kind: kind.kind, metadata };
        await dryRun(kind, sent).catch((error) => error.message.endsWith("Echoed") || Promise.reject(error));
        record(kind, sent, seen, false);
      }
    }
  } finally {
    await webhook.stop();
  }

  for (const example of placedExamples(kinds, namespace)) {
    const kind = kindOf(kinds, example);
    record(kind, example, await dryRun(kind, example), true);
    for (const sent of isExempt(kind) ? variantsOf(example, kind.shape) : []) {
      const echo = await dryRun(kind, sent).catch((error) => (error.status === 422 ? null : Promise.reject(error)));
      if (echo) record(kind, sent, echo, true);
    }
  }
  return echoes;
}

/** No webhook is called for the kinds that configure admission. */
const isExempt = ({ apiVersion }) => apiVersion.startsWith("admissionregistration.k8s.io/");

/** For each depth, an object with every struct down to there, whose fields are then all absent, or all zero. */
function* generated({ kind, shape: root }) {
  for (let depth = 0, reached = true; reached; depth++) {
    reached = false;
    const build = (shape, above, zeros) => {
      if (shape.form === "list") return [build(shape.item(), above, zeros)];
      const isLast = above.length === depth;
      reached ||= isLast;
      const entries = shape.fieldNames.flatMap((name) => {
        const field = shape.field(name);
        if (name === "status" && field.form === "struct") return [];
        if (name === "managedFields" || (kind === "Pod" && REFUSED_IN_PODS.test(field.row))) return [];
        if (isLast) return zeros && zeroOf(field) !== undefined ? [[name, zeroOf(field)]] : [];
        const inner = field.form === "list" ? field.item() : field;
        const descends = inner.form === "struct" && ![...above, shape.type].includes(inner.type);
        return descends ? [[name, build(field, [...above, shape.type], zeros)]] : [];
      });
      return Object.fromEntries(entries);
    };
    yield build(root, [], false);
    yield build(root, [], true);
  }
}

/** The example with one field at a time absent, or zero. */
function variantsOf(example, root) {
  return structsIn(example, root)
    .filter(({ keys }) => keys.length > 0 && keys[0] !== "metadata")
    .flatMap(({ value, shape, keys }) =>
      Object.keys(value).flatMap((name) =>
        [undefined, zeroOf(shape.field(name))].map((other) => withValue(example, [...keys, name], other)),
      ),
    );
}

/** Undefined where a zero does not decode, as in a time. */
export function zeroOf({ form, schema, isQuantity }) {
  if (form === "list") return [];
  if (form === "map" || form === "struct") return {};
  if (isQuantity) return "0";
  if (schema.format === "int-or-string") return 0;
  return schema.format === "date-time" ? undefined : { string: "", integer: 0, number: 0, boolean: false }[schema.type];
}
