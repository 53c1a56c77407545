import NextLink from "next/link";
import { useId, type ComponentProps, type ReactNode } from "react";
import styles from "./overview.module.css";

/** The page has hundreds of links, and to prefetch each would render a page on the server. */
export function Link(props: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}

interface Props {
  title: string;
  /** Its place in the page's grid. */
  area: "sync" | "plot" | "review" | "list" | "table";
  aside?: ReactNode;
  children: ReactNode;
}

export function Panel({ title, area, aside, children }: Props): ReactNode {
  const id = useId();
  return (
    <section className={styles.panel} data-area={area} aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** A panel's one large figure, and the words that complete it. */
export function Headline({ href, figure, children }: { href: string; figure: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} className={styles.headline}>
      <strong>{figure}</strong> <span>{children}</span>
    </Link>
  );
}

export function Nothing({ children }: { children: ReactNode }): ReactNode {
  return <p className={styles.nothing}>{children}</p>;
}
