import { diffWordsWithSpace } from "diff";
import type { editor, IRange } from "monaco-editor/editor";
import { MASKED, MASKED_CHANGED } from "@/lib/manifest/secret";
import { sharedEnds } from "@/lib/report/group-preview";
import styles from "./lines.module.css";
import type { Line, LineRange, Pane } from "./render-diff";

type Decoration = editor.IModelDeltaDecoration;

const MASK = new RegExp(`${MASKED}$|${MASKED_CHANGED}$`);

/** Strong colour and a sign for what triggers; every other difference is dimmed. A field's class follows its line. */
export function decorate({ lines, ranges }: Pane): Decoration[] {
  return lines.flatMap((line, index) => {
    const number = index + 1;
    const { field, text } = line;
    const whole = span(number, 0, text.length);
    const found: Decoration[] = [];

    const mask = MASK.exec(text);
    if (mask) found.push({ range: span(number, mask.index, text.length), options: { inlineClassName: styles.masked } });
    if (!field) return found;

    if (line.differs && field.triggers) {
      const className = line.side === "observed" ? styles.from : styles.to;
      const sign = line.side === "observed" ? styles.minus : styles.plus;
      found.push(
        { range: whole, options: { isWholeLine: true, className, firstLineDecorationClassName: sign } },
        { range: whole, options: { isWholeLine: true, marginClassName: className } },
        ...(mask ? [] : changedWords(line, number)),
      );
    } else if (line.differs) {
      found.push({ range: whole, options: { inlineClassName: styles.quiet } });
    }

    if (ranges.get(field.path)?.focus === number) {
      const inlineClassName = field.triggers ? styles.strongLabel : styles.label;
      const after = { content: field.class, inlineClassName, inlineClassNameAffectsLetterSpacing: true };
      found.push({ range: span(number, text.length, text.length), options: { after, showIfCollapsed: true } });
    }
    return found;
  });
}

export function decorateChosen({ start, end }: LineRange): Decoration {
  return {
    range: { startLineNumber: start, startColumn: 1, endLineNumber: end, endColumn: 1 },
    options: { isWholeLine: true, className: styles.chosen, zIndex: 1 },
  };
}

function changedWords({ text, counterpart, side }: Line, number: number): Decoration[] {
  if (counterpart === undefined) return [];
  const inlineClassName = side === "observed" ? styles.fromWord : styles.toWord;
  const parts = diffWordsWithSpace(counterpart, text, { maxEditLength: 200 });
  if (!parts) {
    const { head, tail } = sharedEnds(text, counterpart);
    return [{ range: span(number, head, text.length - tail), options: { inlineClassName } }];
  }
  let offset = 0;
  return parts.flatMap(({ value, added, removed }) => {
    if (removed) return [];
    offset += value.length;
    return added ? [{ range: span(number, offset - value.length, offset), options: { inlineClassName } }] : [];
  });
}

function span(line: number, from: number, to: number): IRange {
  return { startLineNumber: line, startColumn: from + 1, endLineNumber: line, endColumn: to + 1 };
}
