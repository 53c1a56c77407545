"use client";

import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { Notice } from "@/components/ui/notice";
import { Skeleton } from "@/components/ui/skeleton";
import type { EditorError, MountedEditor } from "./mount-editor";
import styles from "./yaml-editor.module.css";

export type { EditorError };

interface Props {
  label: string;
  value: string;
  onChange: (text: string) => void;
  errors: EditorError[];
  placeholder?: string;
}

/** Fills its parent's height. Errors are marked on their lines and listed below. */
export function YamlEditor({ label, value, onChange, errors, placeholder }: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const [code, setCode] = useState<MountedEditor>();
  const [failure, setFailure] = useState<string>();
  // Rendered at once, or a late render would put back the text of an earlier keystroke.
  const change = useEffectEvent((text: string) => flushSync(() => onChange(text)));
  const currentText = useEffectEvent(() => value);

  useEffect(() => {
    let mounted: MountedEditor | undefined;
    let wanted = true;
    import("./mount-editor")
      .then(({ mountEditor }) => {
        if (!wanted || !host.current) return;
        mounted = mountEditor(host.current, {
          label,
          placeholder,
          text: currentText(),
          onChange: (text) => change(text),
        });
        setCode(mounted);
      })
      .catch((error: unknown) => setFailure(String(error)));
    return () => {
      wanted = false;
      mounted?.dispose();
      setCode(undefined);
    };
  }, [label, placeholder]);

  useLayoutEffect(() => code?.setText(value), [code, value]);
  useEffect(() => code?.mark(errors), [code, errors]);

  return (
    <div className={styles.editor} data-invalid={errors.length > 0}>
      <div className={styles.frame}>
        {failure && (
          <Notice tone="red" title="The editor could not be loaded.">
            Reload the page to try again. {failure}
          </Notice>
        )}
        {!code && !failure && <Skeleton label={`Loading ${label}`} />}
        <div ref={host} className={styles.host} />
      </div>
      {errors.length > 0 && (
        <div role="alert" className={styles.errors}>
          {errors.map(({ line, message }, index) => (
            <p key={index}>
              {line !== undefined && (
                <button type="button" onClick={() => code?.goTo(line)}>
                  Line {line}
                </button>
              )}{" "}
              {message}
            </p>
          ))}
        </div>
      )}
    </div>
  );
}
