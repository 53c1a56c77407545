import type { Metadata } from "next";
import { connection } from "next/server";
import type { ReactNode } from "react";
import "./tokens.css";
import "./base.css";

export const metadata: Metadata = {
  title: { default: "Driftgate", template: "%s · Driftgate" },
  icons: "/icon.svg",
  description: "See which fields would trigger a Kubernetes update, and approve the exact patch before it is written.",
};

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  // A prerendered page would lack the request's CSP nonce.
  await connection();
  return (
    <html lang="en">
      <body>{children}</body>
    </html>
  );
}
