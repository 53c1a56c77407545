import type { ReactNode } from "react";
import { Select } from "@/components/ui/select";
import type { LoopCause } from "@/lib/model/records";
import { listOf } from "@/lib/text/wording";
import styles from "./compare.module.css";

const TITLES: Record<LoopCause["cause"], string> = {
  contested: "Two writers",
  unsteady: "A value that keeps changing",
  reordered: "An order that keeps changing",
  missing: "A value that is not stored",
  overwrites: "Others' additions",
  defaults: "Defaults",
  spelling: "Spelling",
  none: "No difference",
};
const SHOWN_PATHS = 4;

interface ChoiceProps {
  managers: string[];
  /** Empty if none is chosen. */
  operator: string;
  onChange: (operator: string) => void;
}

export function OperatorChoice({ managers, operator, onChange }: ChoiceProps): ReactNode {
  const names = [...new Set([...managers, operator])].filter(Boolean);
  if (names.length === 0) return null;
  return (
    <label className={styles.operator}>
      Your operator
      <Select value={operator} onChange={({ target }) => onChange(target.value)}>
        <option value="">None of these managers</option>
        {names.map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </Select>
    </label>
  );
}

export function Loop({ causes }: { causes: LoopCause[] }): ReactNode {
  if (causes.length === 0) return null;
  return (
    <section className={styles.loop} aria-label="Why it may loop">
      <h3>Why it may loop</h3>
      <dl>
        {causes.map(({ cause, message, paths }) => (
          <div key={cause}>
            <dt>{TITLES[cause]}</dt>
            <dd>
              {message}
              {paths.length > 0 && <code>{listOf(paths, SHOWN_PATHS)}</code>}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
