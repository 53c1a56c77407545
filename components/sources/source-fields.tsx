import type { ComponentProps, ReactNode } from "react";
import { useOverview } from "@/components/live/use-overview";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import { isDiscovered, SOURCE_TYPES, type SourceType } from "@/lib/model/source-types";
import { isFolder, mayBeChart, mayBePlain, withType, type Draft } from "./draft";
import { RENDERER_NAMES } from "./renderer-hint";
import { FORGE_NAMES } from "./settings-shown";
import styles from "./form.module.css";

const TYPE_CHOICES = (Object.keys(SOURCE_TYPES) as SourceType[])
  .filter((type) => !isDiscovered({ type }))
  .map((type): [string, string] => [type, SOURCE_TYPES[type].label]);

interface Props {
  draft: Draft;
  isNew: boolean;
  onChange: (draft: Draft) => void;
}

export function SourceFields({ draft, isNew, onChange }: Props): ReactNode {
  const clusters = useOverview()?.clusters.map(({ name }) => name) ?? [];
  const bind = (key: keyof Draft): { value: string; onChange: (event: { target: { value: string } }) => void } => ({
    value: draft[key],
    onChange: (event) =>
      onChange(
        key === "type" ? withType(draft, event.target.value as SourceType) : { ...draft, [key]: event.target.value },
      ),
  });
  const text = (key: keyof Draft, label: string, props: ComponentProps<"input"> = {}): ReactNode => (
    <label data-wide={key === "url"}>
      {label}
      <Input autoCapitalize="none" spellCheck={false} {...props} {...bind(key)} />
    </label>
  );
  const choice = (
    key: keyof Draft,
    label: string,
    options: [value: string, text: string][],
    required = false,
  ): ReactNode => (
    <label>
      {label}
      <Select required={required} {...bind(key)}>
        {options.map(([value, shown]) => (
          <option key={value} value={value}>
            {shown}
          </option>
        ))}
      </Select>
    </label>
  );

  const nameAndType = (
    <>
      {isNew && text("name", "Name", { required: true })}
      {choice("type", "Type", TYPE_CHOICES)}
    </>
  );
  const cluster =
    clusters.length > 1 &&
    choice("cluster", "Cluster", [["", "Choose one"], ...clusters.map((name): [string, string] => [name, name])]);

  if (draft.type === "gate") {
    return (
      <div className={styles.fields}>
        {nameAndType}
        {cluster}
        {text("namespaces", "Namespaces", { required: true, placeholder: "shop, shop-jobs" })}
        {text("kinds", "Kinds", { required: true, placeholder: "ConfigMap, ReplicaSet.apps" })}
        {text("requesters", "Requesters", { placeholder: "Everyone, or user globs" })}
        {choice("mode", "Mode", [
          ["observe", "Admit and record"],
          ["hold", "Hold until approved"],
        ])}
        {choice(
          "failurePolicy",
          "While Driftgate is down",
          [
            ["", "Choose one"],
            ["Ignore", "Admit writes unreviewed"],
            ["Fail", "Refuse writes"],
          ],
          true,
        )}
      </div>
    );
  }
  return (
    <div className={styles.fields}>
      {nameAndType}
      {draft.type === "git" && (
        <>
          {text("url", "Repository", { required: true, placeholder: "https://git.example.com/team/deploy.git" })}
          {text("ref", "Branch, tag or commit", { placeholder: "The default branch" })}
          {text("path", "Path", { placeholder: "The top folder" })}
          {text("credential", "Credential", { placeholder: "Its name in driftgate.yaml" })}
          {text("webhook", "Webhook credential", { placeholder: "Its name in driftgate.yaml" })}
        </>
      )}
      {draft.type === "chart" && (
        <>
          {text("url", "Chart repository", { required: true, placeholder: "https://charts.example.com, or oci://…" })}
          {text("chart", "Chart", { required: true })}
          {text("version", "Version or range", { placeholder: "The newest release" })}
          {text("credential", "Credential", { placeholder: "Its name in driftgate.yaml" })}
        </>
      )}
      {draft.type === "directory" &&
        text("path", "Path", { required: true, placeholder: "Under a root in driftgate.yaml" })}
      {isFolder(draft) && choice("renderer", "Renderer", [["", "Detect"], ...Object.entries(RENDERER_NAMES)])}
      {mayBePlain(draft) && text("exclude", "Files to exclude", { placeholder: "package.json, tests/**" })}
      {cluster}
      {text("namespace", "Default namespace")}
      {choice("mode", "Mode", [
        ["apply", "Apply what is approved"],
        ["observe", "Only report drift"],
      ])}
      {choice("prune", "Removed objects", [
        ["", "Leave in the cluster"],
        ["yes", "Propose to delete"],
      ])}
      <details data-wide>
        <summary>Limits on what it can touch</summary>
        <div className={styles.fields}>
          {text("namespaces", "Confine to namespaces", { placeholder: "shop, shop-jobs" })}
          {text("kinds", "Confine to kinds", { placeholder: "ConfigMap, Deployment.apps" })}
          {text("accountName", "Service account", { placeholder: "Driftgate’s own" })}
          {text("accountNamespace", "Service account’s namespace")}
        </div>
      </details>
      {draft.type === "git" && (
        <details data-wide>
          <summary>Pull requests</summary>
          <div className={styles.fields}>
            {choice("forge", "Comment on them at", [["", "Do not comment"], ...Object.entries(FORGE_NAMES)])}
            {draft.forge !== "" && (
              <>
                {text("forgeCredential", "Token for comments", { placeholder: "Its name in driftgate.yaml" })}
                {text("apiUrl", "API address", { placeholder: "The host’s usual one" })}
              </>
            )}
          </div>
        </details>
      )}
      {mayBeChart(draft) && (
        <details data-wide open={draft.type === "chart"}>
          <summary>Helm settings</summary>
          <div className={styles.fields}>
            {text("releaseName", "Release name", { placeholder: draft.name })}
            {text("valuesFiles", "Values files", { placeholder: "values-prod.yaml, eu.yaml" })}
            <label data-wide>
              Values, as YAML. Secret ones come back masked, and a mask keeps its value
              <textarea rows={8} spellCheck={false} {...bind("values")} />
            </label>
          </div>
        </details>
      )}
    </div>
  );
}
