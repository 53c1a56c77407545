import { attachPane } from "./attach-pane";
import { hunksOf, type Hunk } from "./hunks";
import { editor, token } from "./monaco";
import { plannedHunks } from "./planned-diff";
import { renderDiff, type Compared, type RenderedDiff } from "./render-diff";

export interface MountedDiff {
  /** Marks a field's lines and brings them into view. */
  choose(path: string | null): void;
  dispose(): void;
}

interface Layout {
  inline: boolean;
  /** What stands in the place of desired. */
  rightName: string;
}

const OPTIONS: editor.IDiffEditorConstructionOptions = {
  readOnly: true,
  domReadOnly: true,
  // A real read-only textarea, in which the page's shortcuts still work.
  editContext: false,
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
  compared: Compared,
  { inline, rightName }: Layout,
  onChoose: (path: string) => void,
): MountedDiff {
  const rendered = renderDiff(compared);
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
    originalAriaLabel: "Observed",
    modifiedAriaLabel: inline ? `Observed and ${rightName}` : rightName,
  };
  diff.updateOptions(labels);
  diff.setModel(models);

  const views = inline
    ? [attachPane(diff.getModifiedEditor(), rendered.inline, onChoose)]
    : [
        attachPane(diff.getOriginalEditor(), rendered.observed, onChoose),
        attachPane(diff.getModifiedEditor(), rendered.desired, onChoose),
      ];

  let chosen: string | null = null;
  function reveal(): void {
    const { fields } = compared;
    const first = fields.find((field) => field.class === "immutable") ?? fields.find((field) => field.triggers);
    const path = chosen ?? first?.path;
    // The sides scroll together, so a side that lacks the differing line must not have the last word.
    for (const view of views.toSorted((a, b) => Number(a.differsAt(path)) - Number(b.differsAt(path))))
      view.show(path, chosen !== null);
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
