import { useMutation } from "@tanstack/react-query";
import { useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { YamlEditor, type EditorError } from "@/components/editor/yaml-editor";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { readSettingsText, type SettingsText } from "@/lib/manifest/settings-text";
import { printYaml } from "@/lib/manifest/yaml";
import { isApiError } from "@/lib/model/error";
import type { RulesEdit, SourceRules } from "@/lib/model/records";
import { titleOfFailure } from "../ui/failure";
import styles from "./sources.module.css";

const EXAMPLE = `- match: { kind: Deployment, name: web }
  paths: [spec.replicas]
  compare: ignore
  reason: Scaled by hand during sales
# Entries of Argo CD's ignoreDifferences and Flux's ignore can be pasted as they are.`;

interface Props {
  /** As they are on the server now, which may move on during the edit. */
  current: SourceRules;
  save: (edit: RulesEdit) => Promise<void>;
  onClose: () => void;
}

function draftOf({ rules, version }: SourceRules): { text: string; version: string } {
  return { text: rules.length > 0 ? printYaml(rules) : "", version };
}

export function RulesEditor({ current, save, onClose }: Props): ReactNode {
  const [{ text, version }, setDraft] = useState(() => draftOf(current));
  const read = useMemo(() => readSettingsText(text), [text]);
  const saving = useMutation({ mutationFn: save, onSuccess: onClose });
  const errors = useMemo(() => errorsOf(read, saving.error), [read, saving.error]);
  const conflicts = version !== current.version && !saving.isPending;
  const isStale = isApiError(saving.error) && saving.error.problem.code === "stale-rules";

  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // The button that opened it is gone, and a long list of rules may lie between.
    frame.current?.focus({ preventScroll: true });
    frame.current?.scrollIntoView({ block: "nearest" });
  }, []);

  function change(draft: ReturnType<typeof draftOf>): void {
    setDraft(draft);
    if (saving.isError) saving.reset();
  }

  function submit(replacing: string): void {
    if (read.kind === "read") saving.mutate({ rules: (read.value ?? []) as RulesEdit["rules"], version: replacing });
  }

  const disabled = read.kind === "unreadable" || saving.isPending;
  return (
    <div ref={frame} tabIndex={-1} className={styles.editing}>
      <div className={styles.editor}>
        <YamlEditor
          label="Rules as YAML"
          value={text}
          onChange={(next) => change({ text: next, version })}
          errors={errors}
          placeholder={EXAMPLE}
        />
      </div>
      {conflicts && (
        <Notice tone="amber" role="alert" title="Someone else changed these rules while you were editing.">
          The list above shows them as they are now. Your text is not saved.
        </Notice>
      )}
      {saving.error && errors.length === 0 && !(isStale && conflicts) && (
        <Notice tone="red" role="alert" title={titleOfFailure(saving.error, "The rules were not saved.")}>
          {saving.error.message}
        </Notice>
      )}
      <div className={styles.buttons}>
        <Button onClick={onClose}>Cancel</Button>
        {conflicts ? (
          <>
            <Button onClick={() => change(draftOf(current))}>Start again from theirs</Button>
            <Button variant="danger" disabled={disabled} onClick={() => submit(current.version)}>
              Replace theirs with mine
            </Button>
          </>
        ) : (
          <Button variant="primary" disabled={disabled} onClick={() => submit(version)}>
            Save rules
          </Button>
        )}
      </div>
    </div>
  );
}

function errorsOf(read: SettingsText, refusal: Error | null): EditorError[] {
  if (read.kind === "unreadable") return [read.error];
  const found = isApiError(refusal) ? (refusal.problem.errors ?? []) : [];
  return found.map(({ path: [, ...keys], message }) => {
    const name = keys.findLast((key) => typeof key === "string");
    return { line: read.lineOf(keys), message: name === undefined ? message : `${name}: ${message}` };
  });
}
