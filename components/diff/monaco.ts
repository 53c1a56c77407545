import { editor } from "monaco-editor/editor";
import "monaco-editor/features/codicon/register";
import "monaco-editor/features/diffEditor/register";
import "monaco-editor/features/find/register";
import "monaco-editor/languages/definitions/yaml/register";
import { installPlannedDiff } from "./planned-diff";

self.MonacoEnvironment = {
  getWorker: () => new Worker(new URL("./editor.worker.ts", import.meta.url), { type: "module" }),
};

const CLEAR = "#00000000";
const BRACKETS = ["foreground1", "foreground2", "foreground3", "unexpectedBracket.foreground"];
const dark = matchMedia("(prefers-color-scheme: dark)");

/** Reads a design token. The build shortens colours such as #ffffff, and Monaco's token rules need all six digits. */
export function token(name: string): string {
  const value = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  return value.replace(/^#(\w)(\w)(\w)$/, "#$1$1$2$2$3$3");
}

function applyTheme(): void {
  editor.defineTheme("driftgate", {
    base: dark.matches ? "vs-dark" : "vs",
    inherit: false,
    rules: [
      { token: "", foreground: token("text") },
      { token: "type", foreground: token("key") },
      { token: "comment", foreground: token("muted") },
      { token: "keyword", foreground: token("violet") },
    ],
    colors: {
      "editor.background": token("page"),
      "editor.foreground": token("text"),
      "editorLineNumber.foreground": token("muted"),
      "editorLineNumber.activeForeground": token("muted"),
      "scrollbar.shadow": CLEAR,
      ...Object.fromEntries(BRACKETS.map((name) => [`editorBracketHighlight.${name}`, token("text")])),
      // Monaco would paint every textual difference red or green. Only the plan knows which ones matter.
      "diffEditor.insertedLineBackground": CLEAR,
      "diffEditor.insertedTextBackground": CLEAR,
      "diffEditor.removedLineBackground": CLEAR,
      "diffEditor.removedTextBackground": CLEAR,
      "diffEditorGutter.insertedLineBackground": CLEAR,
      "diffEditorGutter.removedLineBackground": CLEAR,
      "diffEditor.unchangedCodeBackground": CLEAR,
      "diffEditor.unchangedRegionShadow": CLEAR,
      "diffEditor.unchangedRegionBackground": token("hover"),
      "diffEditor.unchangedRegionForeground": token("muted"),
      "diffEditor.diagonalFill": token("line"),
      "diffEditor.border": token("line"),
    },
  });
  editor.setTheme("driftgate");
}

installPlannedDiff();
applyTheme();
dark.addEventListener("change", applyTheme);

export { editor };
