import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import styles from "./button.module.css";

type Variant = "plain" | "primary" | "danger" | "quiet";

export function Button({ variant = "plain", ...rest }: ComponentProps<"button"> & { variant?: Variant }): ReactNode {
  return <button type="button" {...rest} className={styles.button} data-variant={variant} />;
}

export function ButtonLink({
  variant = "plain",
  ...rest
}: ComponentProps<typeof Link> & { variant?: Variant }): ReactNode {
  return <Link {...rest} className={styles.button} data-variant={variant} />;
}
