export const INPUTS = {
  observed: {
    label: "Observed",
    hint: "in the cluster",
    placeholder: "Paste or drop the output of kubectl get -o yaml --show-managed-fields",
  },
  desired: {
    label: "Desired",
    hint: "in the manifest",
    placeholder: "Paste or drop the manifest, or the object that your operator builds",
  },
  rules: {
    label: "Rules",
    hint: "how to compare some fields",
    placeholder: "- { paths: [spec.replicas], compare: ignore }",
  },
  crd: {
    label: "CRD",
    hint: "for list keys and defaults",
    placeholder: "Paste or drop the CustomResourceDefinition",
  },
} as const;

export type InputName = keyof typeof INPUTS;
export type Texts = Record<InputName, string>;

export const NO_TEXTS: Texts = { observed: "", desired: "", rules: "", crd: "" };
