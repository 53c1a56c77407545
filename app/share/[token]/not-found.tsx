import type { Metadata } from "next";

export { DeadLink as default } from "@/components/share/dead-link";

export const metadata: Metadata = { title: "This link does not work" };
