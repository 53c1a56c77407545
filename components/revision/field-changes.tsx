import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { ShowMore, useShown } from "@/components/ui/show-more";
import type { Json } from "@/lib/manifest/json";
import { printYaml } from "@/lib/manifest/yaml";
import { previewOf } from "@/lib/report/group-preview";
import { movesOf, type FieldMove } from "@/lib/report/group-summary";
import { Flag } from "./edit-lines";
import { InnerDiff } from "./inner-diff";
import styles from "./lines.module.css";
import { Move } from "./move";
import { useReading } from "./reading";

/** Every field that one reconciliation changes, read from its frozen plan. */
export function FieldChanges({ id }: { id: string }): ReactNode {
  const { readPlan } = useReading();
  const { data, error, refetch } = useQuery({
    queryKey: ["field-changes", id],
    queryFn: async ({ signal }) => repeatsOf(movesOf(await readPlan(id, signal))),
    staleTime: Infinity,
  });
  const [shown, more] = useShown(data ?? [], 20);

  if (error) {
    return (
      <Notice tone="red" role="alert" action={<Button onClick={() => void refetch()}>Try again</Button>}>
        {error.message}
      </Notice>
    );
  }
  if (!data) return <p className={styles.loading}>Loading the fields…</p>;
  return (
    <>
      <ul className={styles.lines} aria-label="Field changes">
        {shown.map((repeats) => (
          <FieldChange key={repeats[0].path} id={id} repeats={repeats} />
        ))}
      </ul>
      <ShowMore {...more} what="fields" />
    </>
  );
}

type Repeats = [FieldMove, ...FieldMove[]];

/** A schema often makes one edit in dozens of places. */
function repeatsOf(moves: FieldMove[]): Repeats[] {
  const found = new Map<string, Repeats>();
  for (const move of moves) {
    const repeats = found.get(move.key);
    if (repeats) repeats.push(move);
    else found.set(move.key, [move]);
  }
  return [...found.values()];
}

function FieldChange({ id, repeats }: { id: string; repeats: Repeats }): ReactNode {
  const { linkTo } = useReading();
  const [shown, more] = useShown(repeats, 3);
  const [{ from, to, class: fieldClass }] = repeats;
  const [before, after] = [previewOf(from, to), previewOf(to, from)];
  const isLong = [before, after].some((side) => side && "excerpt" in side);
  // Text is compared as it reads. Against anything else it needs its quotes.
  const areTexts = [from, to].every((side) => side === undefined || typeof side === "string");
  const textOf = (side: Json | undefined): string =>
    side === undefined ? "" : areTexts && typeof side === "string" ? side : printYaml(side);
  return (
    <li data-long={isLong}>
      <div className={styles.paths}>
        {shown.map(({ path }) => (
          <code key={path}>
            <Link href={linkTo(id, path)} prefetch={false}>
              {path}
            </Link>{" "}
          </code>
        ))}
        <ShowMore {...more} what="places" />
      </div>
      <div>
        {!isLong && <Move from={before} to={after} />} <Flag fieldClass={fieldClass} />
        {isLong && <InnerDiff before={textOf(from)} after={textOf(to)} />}
      </div>
    </li>
  );
}
