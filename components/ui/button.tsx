"use client";

import Link from "next/link";
import { useState, type ComponentProps, type MouseEvent, type ReactNode } from "react";
import styles from "./button.module.css";

type Variant = "plain" | "primary" | "danger" | "quiet";

type Props = ComponentProps<"button"> & { variant?: Variant; disabledReason?: string | null };

/**
 * The second half of a double click does nothing. By then another button may be under the pointer: the next row's
 * Revoke, or the one that overwrites a colleague's work.
 *
 * With a `disabledReason` it can still be focused and pressed, and then says the reason: a tooltip needs a mouse.
 */
export function Button({ variant = "plain", disabledReason, onClick, ...rest }: Props): ReactNode {
  const [said, say] = useState<string>();
  const obstacle = disabledReason && {
    disabled: false,
    "aria-disabled": true,
    title: disabledReason,
    "data-blocked": true,
  };

  function press(event: MouseEvent<HTMLButtonElement>): void {
    if (disabledReason) say(disabledReason);
    if (disabledReason || event.detail > 1) event.preventDefault();
    else onClick?.(event);
  }

  return (
    <>
      <button type="button" {...rest} {...obstacle} onClick={press} className={styles.button} data-variant={variant} />
      {said !== undefined && said === disabledReason && (
        <span
          ref={showPopover}
          popover="auto"
          role="alert"
          className={styles.reason}
          onToggle={({ newState }) => newState === "closed" && say(undefined)}
        >
          {said}
        </span>
      )}
    </>
  );
}

function showPopover(element: HTMLElement | null): void {
  element?.showPopover();
}

export function ButtonLink({
  variant = "plain",
  ...rest
}: ComponentProps<typeof Link> & { variant?: Variant }): ReactNode {
  return <Link {...rest} className={styles.button} data-variant={variant} />;
}

/** For an address that is no page, and which Next's router must therefore leave to the browser. */
export function ButtonAnchor({ variant, ...rest }: ComponentProps<"a"> & { variant: Variant }): ReactNode {
  return <a {...rest} className={styles.button} data-variant={variant} />;
}
