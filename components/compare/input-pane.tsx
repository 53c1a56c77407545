import { FileUp } from "lucide-react";
import { useMemo, useRef, useState, type DragEvent, type ReactNode } from "react";
import { YamlEditor, type EditorError } from "@/components/editor/yaml-editor";
import { Button } from "@/components/ui/button";
import { readSettingsText } from "@/lib/manifest/settings-text";
import type { ProblemDocument } from "@/lib/model/records";
import styles from "./compare.module.css";
import { INPUTS, type InputName } from "./inputs";

interface Props {
  name: InputName;
  text: string;
  /** Why the server could not read this text. */
  problem: ProblemDocument | undefined;
  maxBytes: number;
  onChange: (text: string) => void;
}

/** An editor that also takes files, dropped or chosen. Several become one text of several documents. */
export function InputPane({ name, text, problem, maxBytes, onChange }: Props): ReactNode {
  const { label, hint, placeholder } = INPUTS[name];
  const picker = useRef<HTMLInputElement>(null);
  const [over, setOver] = useState(false);
  const [unread, setUnread] = useState<string>();
  const errors = useMemo(
    () => [...(unread ? [{ message: unread }] : []), ...(problem ? errorsOf(problem, text) : [])],
    [unread, problem, text],
  );

  function change(next: string): void {
    setUnread(undefined);
    onChange(next);
  }

  function read(files: File[]): void {
    if (files.reduce((sum, { size }) => sum + size, 0) > maxBytes) {
      setUnread(`That is larger than the limit of ${maxBytes / 1024 / 1024} MiB, so it was not read.`);
    } else if (files.length > 0) {
      Promise.all(files.map((file) => file.text())).then(
        (texts) => change(texts.join("\n---\n")),
        (error: unknown) => setUnread(`That could not be read as a file. ${String(error)}`),
      );
    }
  }

  /** Keeps a dragged file from Monaco, and from the browser, which would leave the page to show it. */
  function claim(event: DragEvent): boolean {
    if (!event.dataTransfer.types.includes("Files")) return false;
    event.preventDefault();
    event.stopPropagation();
    setOver(event.type === "dragover");
    return true;
  }

  return (
    <div
      role="group"
      aria-label={label}
      className={styles.pane}
      data-over={over}
      onDragOverCapture={claim}
      onDragLeaveCapture={claim}
      onDropCapture={(event) => claim(event) && read([...event.dataTransfer.files])}
    >
      <div className={styles.paneHeading}>
        <h2>
          {label} <span>{hint}</span>
        </h2>
        <Button variant="quiet" onClick={() => picker.current?.click()}>
          <FileUp />
          Open a file
        </Button>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            read([...(target.files ?? [])]);
            target.value = "";
          }}
        />
      </div>
      <YamlEditor label={`${label} YAML`} value={text} onChange={change} errors={errors} placeholder={placeholder} />
    </div>
  );
}

function errorsOf({ input, errors, line, detail }: ProblemDocument, text: string): EditorError[] {
  const read = input === "rules" && errors ? readSettingsText(text) : undefined;
  // The editor names the line itself.
  if (read?.kind !== "read" || !errors) return [{ line, message: detail.replace(/^[^:]*\bline \d+: /, "") }];
  return errors.map(({ path: keys, message }) => {
    const name = keys.findLast((key) => typeof key === "string");
    return { line: read.lineOf(keys), message: name === undefined ? message : `${name}: ${message}` };
  });
}
