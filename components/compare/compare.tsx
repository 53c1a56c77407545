"use client";

import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { isApiError } from "@/lib/model/error";
import type { FightInFull } from "@/lib/model/records";
import styles from "./compare.module.css";
import { Comparison } from "./comparison";
import { EXAMPLE } from "./example";
import { FromFight } from "./from-fight";
import { InputPane } from "./input-pane";
import { INPUTS, NO_TEXTS, type InputName } from "./inputs";
import { useComparison } from "./use-comparison";

const OPTIONAL = [
  ["rules", "Add rules"],
  ["crd", "Add a CRD"],
] as const;

/** The texts live in this component alone: they may hold Secrets, so neither the address nor the browser keeps them. */
export function Compare({ maxBytes, fight }: { maxBytes: number; fight?: FightInFull }): ReactNode {
  const [origin, setOrigin] = useState(fight);
  const [texts, setTexts] = useState({
    ...NO_TEXTS,
    observed: fight?.observed ?? "",
    desired: fight?.likely?.desired ?? "",
  });
  const [shown, setShown] = useState<InputName[]>(["observed", "desired"]);
  const [operator, setOperator] = useState(fight?.likely?.manager ?? "");
  const { data: result, error } = useComparison(texts, operator);
  const problem = isApiError(error) ? error.problem : undefined;
  const culprit = shown.find((name) => name === problem?.input);
  const isBlank = Object.values(texts).every((text) => text.trim() === "");

  return (
    <>
      <div className={styles.heading}>
        <h1>Compare</h1>
        <p>Which differences would trigger an update, and why. No cluster is asked, and nothing is stored.</p>
        <div>
          {OPTIONAL.filter(([name]) => !shown.includes(name)).map(([name, label]) => (
            <Button key={name} variant="quiet" onClick={() => setShown([...shown, name])}>
              <Plus />
              {label}
            </Button>
          ))}
          <Button
            onClick={() => {
              setTexts(isBlank ? EXAMPLE : NO_TEXTS);
              setOperator("");
              setOrigin(undefined);
            }}
          >
            {isBlank ? "Try an example" : "Clear"}
          </Button>
        </div>
      </div>
      {origin && <FromFight fight={origin} />}
      <div className={styles.inputs}>
        {shown.map((name) => (
          <InputPane
            key={name}
            name={name}
            text={texts[name]}
            problem={name === culprit ? problem : undefined}
            maxBytes={maxBytes}
            onChange={(text) => setTexts((now) => ({ ...now, [name]: text }))}
          />
        ))}
      </div>
      {result && <Comparison result={result} operator={operator} onOperator={setOperator} />}
      {!result && (
        <div className={styles.waiting}>
          {error && !culprit && (
            <Notice tone="red" role="alert" title="Nothing was compared.">
              {error.message}
            </Notice>
          )}
          {culprit && `The comparison appears here once ${INPUTS[culprit].label} can be read.`}
          {!error && "The comparison appears here once both sides are filled in."}
        </div>
      )}
    </>
  );
}
