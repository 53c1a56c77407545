import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import styles from "./button.module.css";

type Variant = "plain" | "primary" | "danger" | "quiet";

type Props = ComponentProps<"button"> & { variant?: Variant; disabledReason?: string | null };

/**
 * The second half of a double click does nothing. By then another button may be under the pointer: the next row's
 * Revoke, or the one that overwrites a colleague's work.
 */
export function Button({ variant = "plain", disabledReason, onClick, ...rest }: Props): ReactNode {
  const obstacle = disabledReason && { disabled: true, title: disabledReason };
  return (
    <button
      type="button"
      {...rest}
      {...obstacle}
      onClick={(event) => (event.detail > 1 ? event.preventDefault() : onClick?.(event))}
      className={styles.button}
      data-variant={variant}
    />
  );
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
