import { useId, type ReactNode } from "react";
import { Button } from "./button";
import styles from "./menu.module.css";

/** A button that drops down links or buttons. The browser closes it on Escape or a click elsewhere. */
export function Menu({ label, children }: { label: ReactNode; children: ReactNode }): ReactNode {
  const id = useId();
  return (
    <>
      <Button variant="quiet" popoverTarget={id}>
        {label}
      </Button>
      <div id={id} popover="auto" className={styles.menu} onClick={(event) => event.currentTarget.hidePopover()}>
        {children}
      </div>
    </>
  );
}
