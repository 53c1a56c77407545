import Link from "next/link";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { ShowMore, useShown } from "@/components/ui/show-more";
import { parsePath, printPath } from "@/lib/manifest/field-path";
import type { Json } from "@/lib/manifest/json";
import { printYaml } from "@/lib/manifest/yaml";
import { previewOf } from "@/lib/report/group-preview";
import type { FieldMove } from "@/lib/report/group-summary";
import { listOf } from "@/lib/text/wording";
import { Flag, MAX_PATH_LENGTH } from "./edit-lines";
import { InnerDiff } from "./inner-diff";
import styles from "./lines.module.css";
import { Move } from "./move";
import { useReading } from "./reading";

interface Props {
  id: string;
  moves: FieldMove[];
  /** Whether an object further up has shown this move. Those are named, and drawn again only on request. */
  isRepeat: (move: FieldMove) => boolean;
}

/** Every field that one reconciliation changes. */
export function FieldChanges({ id, moves, isRepeat }: Props): ReactNode {
  const [repeating, setRepeating] = useState(false);
  const repeats = repeating ? [] : moves.filter(isRepeat);
  const [shown, more] = useShown(
    moves.filter((move) => !repeats.includes(move)),
    20,
  );
  const names = repeats.flatMap(({ paths }) => paths.slice(0, 1)).map((path) => printPath(parsePath(path).slice(-2)));
  return (
    <>
      <ul className={styles.lines} aria-label="Field changes">
        {shown.map((move) => (
          <FieldChange key={move.paths[0]} id={id} move={move} />
        ))}
      </ul>
      <ShowMore {...more} what="fields" />
      {repeats.length > 0 && (
        <p className={styles.aside}>
          The same values as above in {listOf(names)}{" "}
          <Button variant="quiet" onClick={() => setRepeating(true)}>
            Show again
          </Button>
        </p>
      )}
    </>
  );
}

function FieldChange({ id, move }: { id: string; move: FieldMove }): ReactNode {
  const { linkTo } = useReading();
  const { paths, from, to, class: fieldClass } = move;
  const hasLongPath = paths.some((path) => path.length > MAX_PATH_LENGTH);
  const [shown, more] = useShown(paths, 3);
  const [before, after] = [previewOf(from, to), previewOf(to, from)];
  const isLong = [before, after].some((side) => side && "excerpt" in side);
  // Text is compared as it reads. Against anything else it needs its quotes.
  const areTexts = [from, to].every((side) => side === undefined || typeof side === "string");
  const textOf = (side: Json | undefined): string =>
    side === undefined ? "" : areTexts && typeof side === "string" ? side : printYaml(side);
  return (
    <li data-long={isLong || hasLongPath}>
      <div className={styles.paths}>
        {shown.map((path) => (
          <code key={path}>
            <Link href={linkTo(id, path)} prefetch={false}>
              {path}
            </Link>{" "}
          </code>
        ))}
        <ShowMore {...more} what="places" />
      </div>
      <div>
        {!isLong && <Move path={paths[0]} from={before} to={after} />} <Flag fieldClass={fieldClass} />
        {isLong && <InnerDiff before={textOf(from)} after={textOf(to)} />}
      </div>
    </li>
  );
}
