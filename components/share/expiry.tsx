import type { ReactNode } from "react";

export function Expiry({ at }: { at: string }): ReactNode {
  return (
    <>
      expires{" "}
      <time dateTime={at}>
        {at.slice(0, 10)} {at.slice(11, 16)} UTC
      </time>
    </>
  );
}
