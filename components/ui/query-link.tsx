"use client";

import type { ComponentProps, ReactNode } from "react";

/** Changes the page's view state. Next follows the History API, so this costs no server render. */
export function visit(href: string): void {
  if (new URL(href, location.href).href !== location.href) history.pushState(null, "", href);
}

/** A link to another view of the same page. */
export function QueryLink({ href, ...rest }: ComponentProps<"a"> & { href: string }): ReactNode {
  return (
    <a
      {...rest}
      href={href}
      onClick={(event) => {
        if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
        event.preventDefault();
        visit(href);
      }}
    />
  );
}
