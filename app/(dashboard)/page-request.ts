import { notFound } from "next/navigation";
import type { SearchParams } from "@/components/ui/href";
import { pageQuerySchema } from "@/lib/api/contract";
import { isApiError } from "@/lib/api/error";

export interface PageRequest {
  params: Promise<{ id: string }>;
  searchParams: Promise<SearchParams>;
}

/** What the API answers when a browser names no limit. */
export const FIRST_PAGE = pageQuerySchema.parse({});

/** For `.catch`: shows the not-found page for something that does not exist. */
export function orNotFound(error: unknown): never {
  if (isApiError(error) && error.problem.code === "not-found") notFound();
  throw error;
}
