"use client";

import { useEffect, useId, useRef, type ReactNode } from "react";
import { Button } from "./button";
import styles from "./dialog.module.css";

interface Props {
  title: string;
  closeLabel?: string;
  /** A submit button. */
  action?: ReactNode;
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** A modal form, open for as long as it is rendered. */
export function Dialog({ title, closeLabel = "Cancel", action, onSubmit, onClose, children }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => dialog.current?.showModal(), []);

  return (
    <dialog ref={dialog} className={styles.dialog} aria-labelledby={titleId} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <h2 id={titleId}>{title}</h2>
        {children}
        <div className={styles.buttons}>
          {/* Closing through the element gives the focus back to what opened it. */}
          <Button onClick={() => dialog.current?.close()}>{closeLabel}</Button>
          {action}
        </div>
      </form>
    </dialog>
  );
}
