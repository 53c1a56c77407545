import type { Plan } from "@/lib/plan/plan";
import { decorate, decorateChosen } from "./decorations";
import { hunksOf, type Hunk } from "./hunks";
import { editor, token } from "./monaco";
import { plannedHunks } from "./planned-diff";
import { renderDiff, type Pane, type RenderedDiff } from "./render-diff";

export interface MountedDiff {
  /** Marks a field's lines and brings them into view. */
  choose(path: string | null): void;
  dispose(): void;
}

const OPTIONS: editor.IDiffEditorConstructionOptions = {
  readOnly: true,
  domReadOnly: true,
  automaticLayout: true,
  fontSize: 12,
  lineHeight: 20,
  padding: { top: 8, bottom: 8 },
  wordWrap: "on",
  wrappingIndent: "indent",
  lineNumbers: "off",
  lineDecorationsWidth: 16,
  folding: false,
  guides: { indentation: false },
  renderLineHighlight: "none",
  scrollBeyondLastLine: false,
  scrollbar: { alwaysConsumeMouseWheel: false, verticalScrollbarSize: 8, horizontalScrollbarSize: 8 },
  overviewRulerLanes: 0,
  overviewRulerBorder: false,
  renderOverviewRuler: false,
  renderIndicators: false,
  renderGutterMenu: false,
  renderMarginRevertIcon: false,
  enableSplitViewResizing: false,
  useInlineViewWhenSpaceIsLimited: false,
  hideUnchangedRegions: { enabled: true, contextLineCount: 3, minimumLineCount: 4 },
};

function textsOf(rendered: RenderedDiff, inline: boolean): { original: string; modified: string; hunks: Hunk[] } {
  if (!inline) return { original: rendered.observed.text, modified: rendered.desired.text, hunks: rendered.hunks };
  // Monaco's inline view draws removed lines where decorations cannot reach. So both objects' lines are in the modified
  // text, and the original holds only those they share, for Monaco to fold.
  const { text, lines } = rendered.inline;
  const shared = lines.filter((line) => !line.differs);
  if (shared.length === 0) return { original: text, modified: text, hunks: [] };
  const hunks = hunksOf(lines.map((line) => (line.differs ? "modified" : "same")));
  return { original: shared.map((line) => line.text).join("\n"), modified: text, hunks };
}

export function mountDiff(
  host: HTMLElement,
  plan: Plan,
  inline: boolean,
  onChoose: (path: string) => void,
): MountedDiff {
  const rendered = renderDiff(plan);
  const { original, modified, hunks } = textsOf(rendered, inline);
  const models = { original: editor.createModel(original, "yaml"), modified: editor.createModel(modified, "yaml") };
  plannedHunks.set(models.modified, hunks);
  // The left side always has a glyph margin, and the right needs one too to wrap at the same column.
  const diff = editor.createDiffEditor(host, {
    ...OPTIONS,
    renderSideBySide: !inline,
    glyphMargin: !inline,
    fontFamily: token("mono"),
  });
  // Monaco forgets labels that it is given at creation.
  const labels: editor.IDiffEditorConstructionOptions = {
    originalAriaLabel: "Observed object",
    modifiedAriaLabel: inline ? "Observed and desired object" : "Desired object",
  };
  diff.updateOptions(labels);
  diff.setModel(models);

  const views = inline
    ? [attach(diff.getModifiedEditor(), rendered.inline, onChoose)]
    : [
        attach(diff.getOriginalEditor(), rendered.observed, onChoose),
        attach(diff.getModifiedEditor(), rendered.desired, onChoose),
      ];

  let chosen: string | null = null;
  function reveal(): void {
    const path =
      chosen ??
      (plan.fields.find((field) => field.class === "immutable") ?? plan.fields.find((field) => field.triggers))?.path;
    for (const view of views) view.show(path, chosen !== null);
  }
  // Folding moves every line, and happens only once the diff is in.
  diff.onDidUpdateDiff(() => {
    reveal();
    host.ariaBusy = "false";
  });
  host.ariaBusy = "true";

  return {
    choose(path) {
      chosen = path;
      reveal();
    },
    dispose() {
      diff.dispose();
      models.original.dispose();
      models.modified.dispose();
    },
  };
}

interface View {
  show(path: string | undefined, marked: boolean): void;
}

function attach(code: editor.ICodeEditor, pane: Pane, onChoose: (path: string) => void): View {
  const fieldAt = ({ target }: editor.IEditorMouseEvent): Plan["fields"][number] | undefined =>
    target.position && target.type !== editor.MouseTargetType.CONTENT_VIEW_ZONE
      ? pane.lines[target.position.lineNumber - 1]?.field
      : undefined;

  code.createDecorationsCollection(decorate(pane));
  const choice = code.createDecorationsCollection();
  code.onMouseUp((event) => {
    const field = fieldAt(event);
    // Dragging selects text to copy.
    if (field && code.getSelection()?.isEmpty()) onChoose(field.path);
  });
  code.onMouseMove((event) => {
    code.getContainerDomNode().title = fieldAt(event)?.reason ?? "";
  });

  return {
    show(path, marked) {
      const range = path === undefined ? undefined : pane.ranges.get(path);
      choice.set(range && marked ? [decorateChosen(range)] : []);
      const cursor = code.getPosition()?.lineNumber ?? 0;
      // A reader who clicked inside a long field stays where they are.
      if (!range || (code.hasTextFocus() && cursor >= range.start && cursor <= range.end)) return;
      // Moving the cursor is what unfolds a hidden line.
      code.setPosition({ lineNumber: range.focus, column: 1 });
      code.revealLineInCenterIfOutsideViewport(range.focus, editor.ScrollType.Immediate);
    },
  };
}
