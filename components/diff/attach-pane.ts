import type { Field } from "@/lib/plan/types";
import { sharedEnds } from "@/lib/report/group-preview";
import { decorate, decorateChosen } from "./decorations";
import { editor } from "./monaco";
import type { Line, LineRange, Pane } from "./render-diff";

interface View {
  differsAt(path: string | undefined): boolean;
  show(path: string | undefined, marked: boolean): void;
}

/** Ties one of the diff's editors to the fields of its lines. */
export function attachPane(code: editor.ICodeEditor, pane: Pane, onChoose: (path: string) => void): View {
  const fieldAt = ({ target }: editor.IEditorMouseEvent): Field | undefined =>
    target.position && target.type !== editor.MouseTargetType.CONTENT_VIEW_ZONE
      ? pane.lines[target.position.lineNumber - 1]?.field
      : undefined;

  const rangeOf = (path: string | undefined): LineRange | undefined =>
    path === undefined ? undefined : pane.ranges.get(path);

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
    differsAt: (path) => pane.lines[(rangeOf(path)?.focus ?? 0) - 1]?.differs ?? false,
    show(path, marked) {
      const range = rangeOf(path);
      choice.set(range && marked ? [decorateChosen(range)] : []);
      const cursor = code.getPosition()?.lineNumber ?? 0;
      // A reader who clicked inside a long field stays where they are.
      if (!range || (code.hasTextFocus() && cursor >= range.start && cursor <= range.end)) return;
      // Moving the cursor is what unfolds a hidden line.
      const position = { lineNumber: range.focus, column: columnOf(pane.lines[range.focus - 1]) };
      code.setPosition(position);
      // On opening, a trigger that is just inside the bottom edge would be as good as hidden.
      if (marked) code.revealPositionInCenterIfOutsideViewport(position, editor.ScrollType.Immediate);
      else code.revealPositionInCenter(position, editor.ScrollType.Immediate);
    },
  };
}

/** One line may wrap over several screens, so the place to show is where it first differs. */
function columnOf(line: Line | undefined): number {
  return line?.counterpart === undefined ? 1 : sharedEnds(line.text, line.counterpart).head + 1;
}
