import { usePathname, useSearchParams } from "next/navigation";
import { hrefOf, type SearchParams } from "@/components/ui/href";
import type { Params } from "./filter";

interface View {
  params: Params;
  /** This page with some parameters changed. It is then another list, so the place in this one is dropped. */
  hrefWith: (changes: SearchParams) => string;
}

export function useView(): View {
  const [path, params] = [usePathname(), useSearchParams()];
  return {
    params,
    hrefWith: (changes) => hrefOf(path, { ...Object.fromEntries(params), row: null, at: null, ...changes }),
  };
}
