import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { useKeys } from "@/components/keys/use-keys";
import { api } from "@/components/live/api";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { ShowMore, useShown } from "@/components/ui/show-more";
import { may } from "@/lib/model/may";
import type { RulesEdit, Source, SourceRules } from "@/lib/model/records";
import { whyFixed, whyNotEditRules } from "@/lib/model/source-rights";
import { SOURCE_TYPES } from "@/lib/model/source-types";
import type { Rule } from "@/lib/rules/rule";
import { titleOfFailure } from "../ui/failure";
import { RuleDescription } from "./rule";
import { RulesEditor } from "./rules-editor";
import { Section } from "./section";
import styles from "./sources.module.css";

interface Removal {
  rule: Rule;
  isDeclared: boolean;
  /** Made from the rules that were on screen, so that a later change to them refuses it. */
  edit: RulesEdit;
}

export function Rules({ source, initial }: { source: Source; initial: () => SourceRules }): ReactNode {
  const { name } = source;
  const identity = useIdentity();
  const forbidden = whyNotEditRules(identity, source);
  const seesAll = may(identity, "viewer", { source: name, cluster: source.cluster, namespace: null });
  const client = useQueryClient();
  const queryKey = ["rules", name];
  const { data: current } = useQuery({
    queryKey,
    queryFn: ({ signal }) => api("GET /sources/{name}/rules", { params: { name }, signal }),
    meta: { topics: ["sources"] },
    initialData: initial,
    structuralSharing: false,
  });
  const { rules, declared, version } = current;
  const [shown, more] = useShown(rules, 50);
  const [isEditing, setEditing] = useState(false);
  const [removal, setRemoval] = useState<Removal>();
  useKeys("Source", [forbidden === null && { keys: ["e"], label: "Edit the rules", run: () => setEditing(true) }]);

  async function save(body: RulesEdit): Promise<void> {
    try {
      await api("PUT /sources/{name}/rules", { params: { name }, body });
    } finally {
      await client.invalidateQueries({ queryKey });
    }
  }

  return (
    <Section
      title="Rules"
      action={
        !isEditing && (
          <Button disabledReason={forbidden} onClick={() => setEditing(true)}>
            Edit as YAML
          </Button>
        )
      }
    >
      {rules.length === 0 && (
        <p className={styles.muted}>
          {seesAll ? "No rules." : "No rules that you may see."}{" "}
          {SOURCE_TYPES[source.type].rulesAdmitWrites
            ? "An ignore rule lets changes to a field pass."
            : "An admin can write one here, and an approver can choose Keep on a drifted field in a review."}
        </p>
      )}
      <ul className={styles.items} aria-label="Rules">
        {shown.map((rule, index) => {
          const described = { rule, isDeclared: index < declared };
          const remove = (): void => setRemoval({ ...described, edit: { rules: rules.toSpliced(index, 1), version } });
          return (
            <li key={index}>
              <RuleDescription {...described} />
              {!isEditing && (
                <Button
                  variant="quiet"
                  disabledReason={forbidden ?? (described.isDeclared ? whyFixed(source) : null)}
                  onClick={remove}
                >
                  Remove…
                </Button>
              )}
            </li>
          );
        })}
      </ul>
      <ShowMore {...more} what="rules" />
      {declared > 0 && whyFixed(source) === null && (
        <p className={styles.muted}>
          Rules from the source’s settings return whenever those are sent again. Change them there too.
        </p>
      )}
      {isEditing && <RulesEditor current={current} save={save} onClose={() => setEditing(false)} />}
      {removal && <RemoveDialog {...removal} save={save} onClose={() => setRemoval(undefined)} />}
    </Section>
  );
}

function RemoveDialog({
  edit,
  save,
  onClose,
  ...described
}: Removal & { save: (edit: RulesEdit) => Promise<void>; onClose: () => void }): ReactNode {
  const removing = useMutation({ mutationFn: () => save(edit), onSuccess: onClose });
  return (
    <Dialog
      title="Remove this rule?"
      onClose={onClose}
      onSubmit={() => removing.mutate()}
      action={
        <Button type="submit" variant="danger" disabled={removing.isPending}>
          Remove the rule
        </Button>
      }
    >
      <RuleDescription {...described} />
      <p>The source’s objects are then planned again, so differences that it hid will show.</p>
      {removing.error && (
        <Notice tone="red" role="alert" title={titleOfFailure(removing.error, "It was not removed.")}>
          {removing.error.message}
        </Notice>
      )}
    </Dialog>
  );
}
