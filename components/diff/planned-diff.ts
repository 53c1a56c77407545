import type { editor } from "monaco-editor/editor";
import { LineRange } from "monaco-editor/editor/common/core/ranges/lineRange";
import { StandaloneServices } from "monaco-editor/editor/standalone/browser/standaloneServices";
import type { Hunk } from "./hunks";

/** By modified model. */
export const plannedHunks = new WeakMap<editor.ITextModel, Hunk[]>();

function computeDiff(_original: editor.ITextModel, modified: editor.ITextModel): Promise<object> {
  const changes = (plannedHunks.get(modified) ?? []).map((hunk) => ({
    original: new LineRange(hunk.original.start, hunk.original.end),
    modified: new LineRange(hunk.modified.start, hunk.modified.end),
  }));
  return Promise.resolve({ changes, moves: [], identical: changes.length === 0, quitEarly: false });
}

/**
 * Monaco lines two texts up by how alike they look, which sets unrelated fields side by side. This makes it use the
 * renderer's alignment, and must run before anything else starts Monaco's services. It is not public API, so a browser
 * test checks the alignment.
 */
export function installPlannedDiff(): void {
  const provider = { computeDiff, onDidChange: () => ({ dispose: () => undefined }) };
  StandaloneServices.initialize({ diffProviderFactoryService: { createDiffProvider: () => provider } });
}
