import type { Metadata } from "next";
import type { ReactNode } from "react";
import { NotFound } from "@/components/shell/not-found";

export const metadata: Metadata = { title: "Not found" };

export default function NotFoundPage(): ReactNode {
  return (
    <main>
      <NotFound />
    </main>
  );
}
