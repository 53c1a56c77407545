import { expect, test } from "vitest";
import { helmRelease } from "../../../../../e2e/support/gitops";
import { definitionsOf } from "./definitions";

const definition = (name, version, labels = { version }) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name, labels },
  spec: { versions: [{ name: version }] },
});
const [standing, replaced, added] = [definition("old", "v1"), definition("old", "v2"), definition("new", "v2")];

test.each([
  [false, {}, [standing, added]],
  [false, { install: { crds: "CreateReplace" } }, [replaced, added]],
  [false, { install: { skipCRDs: true } }, []],
  [true, {}, [standing]],
  [true, { install: { crds: "CreateReplace" } }, [standing]],
  [true, { upgrade: { crds: "Create" } }, [standing, added]],
  [true, { upgrade: { crds: "CreateReplace" } }, [replaced, added]],
])("a chart's CRDs change only as Flux would change them: installed %s, %j", async (isInstalled, spec, wanted) => {
  const live = {
    old: { ...definition("old", "v1", { version: "v1", other: "label" }), status: {} },
    store: isInstalled && { status: { history: [{ version: 1 }] } },
  };
  const scope = { live: async ({ name }) => (live[name] ? { kind: "found", body: live[name] } : { kind: "missing" }) };
  const manifests = [replaced, added].map((object) => ({ object, origin: {} }));
  const got = await definitionsOf(helmRelease("store", spec), manifests, scope);
  expect(got.map(({ object }) => object)).toEqual(wanted);
});
