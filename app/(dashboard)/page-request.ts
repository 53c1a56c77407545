import { notFound } from "next/navigation";
import { requireIdentity } from "@/app/session";
import type { Params } from "@/components/list/filter";
import { firstOf, hrefOf, type SearchParams } from "@/components/ui/href";
import { isApiError } from "@/lib/model/error";
import { pageQuerySchema, type Identity } from "@/lib/model/records";

export interface PageRequest {
  params: Promise<{ id: string }>;
  searchParams: Promise<SearchParams>;
}

/** What the API answers when a browser names no limit. */
export const FIRST_PAGE = pageQuerySchema.parse({});

export type ListRequest = Pick<PageRequest, "searchParams">;

/** Who asks for the list at `path`, and for which view of it. The view survives signing in. */
export async function enterList(path: string, request: ListRequest): Promise<{ caller: Identity; params: Params }> {
  const search = await request.searchParams;
  return { caller: await requireIdentity(hrefOf(path, search)), params: { get: (name) => firstOf(search[name]) } };
}

/** For `.catch`: shows the not-found page for something that does not exist. */
export function orNotFound(error: unknown): never {
  if (isApiError(error) && error.problem.code === "not-found") notFound();
  throw error;
}
