import { isUnknownManager, type MarkedWriters } from "../kinds/managers";
import { printPath } from "../manifest/field-path";
import type { KubeObject } from "../manifest/identity";
import { scrub } from "../manifest/secret";
import type { Rule } from "../rules/rule";
import type { Difference } from "./difference";
import type { Judgement } from "./judge/judgement";
import { keptAt, spentRules, type Sides } from "./kept-values";
import type { Findings } from "./types";

/** As the planner was given them. */
interface Given {
  desired: KubeObject;
  previous?: KubeObject | null;
  adopt?: readonly string[];
  writers?: MarkedWriters;
}

/** What a judgement tells besides its plan. It comes from the differences at hand, so a brief plan has it too. */
export function findingsOf(
  { verdict, differences }: Judgement,
  rules: readonly Rule[],
  sides: Sides,
  { adopt = [], writers, desired, previous = null }: Given,
): Findings {
  // A chart may name a list's item for a Secret's value.
  const pathOf = ({ path }: Difference): string =>
    path.every((step) => "field" in step)
      ? printPath(path)
      : scrub(printPath(path), [sides.desired, sides.observed, desired, previous]);
  const overruled = differences.filter(
    ({ hidden, written }) => hidden !== undefined && (!written || verdict === "in-sync"),
  );
  return {
    additions: differences.flatMap((difference) => {
      const { writer } = difference;
      const isAddition =
        difference.class === "foreign" || (difference.class === "drifted" && difference.desired === undefined);
      return isAddition && writer?.subresource === "" && isUnknownManager(writer.manager, adopt, writers)
        ? [{ manager: writer.manager, path: pathOf(difference) }]
        : [];
    }),
    overruled: overruled.map(pathOf),
    hidden: overruled.filter(({ hidden }) => hidden).map(pathOf),
    spent: spentRules(rules, sides),
    keptAt: (field) => keptAt(field, sides),
  };
}
