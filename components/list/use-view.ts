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
    hrefWith: (changes) => changed(path, params, changes),
  };
}

/** `hrefWith`, for an event's handler. What was last rendered trails the address, and would undo a change just made. */
export function addressWith(changes: SearchParams): string {
  return changed(location.pathname, new URLSearchParams(location.search), changes);
}

function changed(path: string, params: URLSearchParams, changes: SearchParams): string {
  return hrefOf(path, { ...Object.fromEntries(params), row: null, at: null, ...changes });
}
