"use client";

import { Keyboard } from "lucide-react";
import { Fragment, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import styles from "./keys.module.css";
import { groupsInForce, type ShortcutGroup } from "./shortcuts";
import { useKeys } from "./use-keys";

const CAPS: Record<string, string> = { ArrowDown: "↓", ArrowUp: "↑", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };

/** The button and the key that list the shortcuts in force. */
export function KeyHelp(): ReactNode {
  const [groups, setGroups] = useState<ShortcutGroup[]>();
  // The shell registers first, but the page's own keys are what a reader looks for.
  const open = (): void => setGroups(groupsInForce().reverse());
  const close = (): void => setGroups(undefined);
  useKeys("Anywhere", [{ keys: ["?"], label: "List the keys", run: open }]);

  return (
    <>
      <span className={styles.opener}>
        <Button variant="quiet" aria-label="Keyboard shortcuts" title="Keyboard shortcuts (?)" onClick={open}>
          <Keyboard />
        </Button>
      </span>
      {groups && (
        <Dialog title="Keyboard shortcuts" closeLabel="Close" onSubmit={close} onClose={close}>
          <div className={styles.groups}>
            {groups.map((group) => (
              <Group key={group.title} {...group} />
            ))}
          </div>
        </Dialog>
      )}
    </>
  );
}

function Group({ title, shortcuts }: ShortcutGroup): ReactNode {
  return (
    <section>
      <h3>{title}</h3>
      <dl>
        {shortcuts.map(({ keys, label }) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              {keys.map((sequence, index) => (
                <Fragment key={sequence}>
                  {index > 0 && " or "}
                  {sequence.split(" ").map((key, step) => (
                    <kbd key={step}>{CAPS[key] ?? key.replace(/^[A-Z]$/, "Shift $&")}</kbd>
                  ))}
                </Fragment>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
