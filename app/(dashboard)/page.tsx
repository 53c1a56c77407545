import type { ReactNode } from "react";

export default function InboxPage(): ReactNode {
  return <h1>Inbox</h1>;
}
