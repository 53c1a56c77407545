import "monaco-editor/features/comment/register";
import "monaco-editor/features/hover/register";
import "monaco-editor/features/linesOperations/register";
import "monaco-editor/features/placeholderText/register";
import "monaco-editor/features/wordOperations/register";
import { MarkerSeverity, type editor as Monaco } from "monaco-editor/editor";
import { editor, token } from "@/components/diff/monaco";

export interface EditorError {
  message: string;
  /** Counted from 1. Without one, the error is about the whole text. */
  line?: number;
}

export interface MountedEditor {
  setText(text: string): void;
  mark(errors: EditorError[]): void;
  goTo(line: number): void;
  dispose(): void;
}

interface Setup {
  label: string;
  placeholder: string | undefined;
  text: string;
  onChange: (text: string) => void;
}

const OPTIONS: Monaco.IStandaloneEditorConstructionOptions = {
  language: "yaml",
  automaticLayout: true,
  // Tab leaves the editor, as it leaves any other field. Ctrl+] and Ctrl+[ indent.
  tabFocusMode: true,
  // A real textarea, which the page's shortcuts know to leave alone.
  editContext: false,
  tabSize: 2,
  fontSize: 12,
  lineHeight: 20,
  padding: { top: 8, bottom: 8 },
  lineNumbersMinChars: 4,
  folding: false,
  minimap: { enabled: false },
  guides: { indentation: false },
  renderLineHighlight: "none",
  scrollBeyondLastLine: false,
  scrollbar: { alwaysConsumeMouseWheel: false, verticalScrollbarSize: 8, horizontalScrollbarSize: 8 },
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  // Otherwise the last number is dimmed past reading.
  renderFinalNewline: "on",
  fixedOverflowWidgets: true,
};

export function mountEditor(host: HTMLElement, { label, placeholder, text, onChange }: Setup): MountedEditor {
  const model = editor.createModel(text, "yaml");
  const code = editor.create(host, { ...OPTIONS, model, placeholder, ariaLabel: label, fontFamily: token("mono") });
  let setting = false;
  model.onDidChangeContent(() => {
    if (!setting) onChange(model.getValue());
  });
  const within = (line: number): number => model.validatePosition({ lineNumber: line, column: 1 }).lineNumber;

  function markerOf(message: string, line: number): Monaco.IMarkerData {
    const [startColumn, endColumn] = [model.getLineFirstNonWhitespaceColumn(line), model.getLineMaxColumn(line)];
    const range = { startLineNumber: line, endLineNumber: line, startColumn, endColumn };
    return { ...range, message, severity: MarkerSeverity.Error };
  }

  function goTo(line: number): void {
    code.setPosition({ lineNumber: within(line), column: 1 });
    code.revealLineInCenterIfOutsideViewport(within(line), editor.ScrollType.Immediate);
  }

  return {
    setText(text) {
      if (text === model.getValue()) return;
      setting = true;
      // An edit and not setValue, so that it can be undone.
      code.pushUndoStop();
      code.executeEdits(null, [{ range: model.getFullModelRange(), text }]);
      code.pushUndoStop();
      setting = false;
      goTo(1);
    },
    mark(errors) {
      const markers = errors.flatMap(({ message, line }) => (line ? [markerOf(message, within(line))] : []));
      editor.setModelMarkers(model, "driftgate", markers);
      if (markers[0] && !code.hasTextFocus()) goTo(markers[0].startLineNumber);
    },
    goTo(line) {
      goTo(line);
      code.focus();
    },
    dispose() {
      code.dispose();
      model.dispose();
    },
  };
}
