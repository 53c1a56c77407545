import { Boxes, FolderGit2, GitCompareArrows, History, Inbox, LayoutDashboard, Swords } from "lucide-react";
import Link from "next/link";
import { usePathname, useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useKeys } from "@/components/keys/use-keys";

const SECTIONS = [
  { href: "/overview", label: "Overview", key: "v", icon: LayoutDashboard, under: ["/drift"] },
  { href: "/", label: "Inbox", key: "i", icon: Inbox, under: ["/reconciliations", "/revisions", "/previews"] },
  { href: "/objects", label: "Objects", key: "o", icon: Boxes, under: ["/objects"] },
  {
    href: "/sources",
    label: "Sources",
    key: "s",
    icon: FolderGit2,
    under: ["/sources", "/shares", "/policies", "/writers"],
  },
  { href: "/fights", label: "Fights", key: "f", icon: Swords, under: ["/fights"] },
  { href: "/history", label: "History", key: "h", icon: History, under: ["/audit"] },
  { href: "/compare", label: "Compare", key: "c", icon: GitCompareArrows, under: [] },
];

export function Navigation(): ReactNode {
  const pathname = usePathname();
  const router = useRouter();
  useKeys(
    "Go to",
    SECTIONS.map(({ href, label, key }) => ({ keys: [`g ${key}`], label, run: () => router.push(href) })),
  );

  return (
    <nav aria-label="Main">
      {SECTIONS.map(({ href, label, icon: Icon, under }) => (
        <Link
          key={href}
          href={href}
          prefetch={false}
          aria-current={pathname === href ? "page" : under.some((start) => pathname.startsWith(start))}
        >
          <Icon />
          <span>{label}</span>
        </Link>
      ))}
    </nav>
  );
}
