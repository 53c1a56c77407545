import { useMemo, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { ShowMore, useShown } from "@/components/ui/show-more";
import { visible } from "@/lib/text/visible";
import { hunksOf, type Piece } from "./hunks";
import styles from "./lines.module.css";

const MAX_BLOCK_LINES = 16;

/** What changes inside a long value, and none of the rest. */
export function InnerDiff({ before, after }: { before: string; after: string }): ReactNode {
  const hunks = useMemo(() => hunksOf(visible(before), visible(after)), [before, after]);
  const [shown, more] = useShown(hunks, 4);
  return (
    <div className={styles.diff}>
      {shown.map(({ line, times, context, removed, added }, index) => (
        <div key={index}>
          {(line > 1 || times > 1) && (
            <p>
              Line {line}
              {times > 1 && <b>, {times} times in all</b>} <code>{context}</code>
            </p>
          )}
          <Block sign="−" pieces={removed} />
          <Block sign="+" pieces={added} />
        </div>
      ))}
      <ShowMore {...more} what="changes in this value" />
    </div>
  );
}

function Block({ sign, pieces }: { sign: "−" | "+"; pieces: Piece[] }): ReactNode {
  const [whole, setWhole] = useState(false);
  if (pieces.length === 0) return null;
  const Mark = sign === "+" ? "ins" : "del";
  const length = pieces
    .map(({ text }) => text)
    .join("")
    .trimEnd()
    .split("\n").length;
  const isCut = !whole && length > MAX_BLOCK_LINES;
  return (
    <div className={styles.block} data-tone={sign === "+" ? "green" : "red"}>
      <span>{sign}</span>
      <pre data-cut={isCut}>
        {pieces.map(({ text, changed }, index) =>
          changed ? <Mark key={index}>{text.replace(/^\n/, "↵\n")}</Mark> : text,
        )}
      </pre>
      {isCut && (
        <Button variant="quiet" onClick={() => setWhole(true)}>
          Show all {length} lines
        </Button>
      )}
    </div>
  );
}
