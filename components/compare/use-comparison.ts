import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api } from "@/components/live/api";
import type { CompareResult } from "@/lib/model/records";
import type { Texts } from "./inputs";

const PAUSE_MS = 300;

/** Compares once typing pauses. The result is null until there are two sides. */
export function useComparison(texts: Texts, operator: string): UseQueryResult<CompareResult | null> {
  // The count stands for the texts in the query's key, which is hashed at every keystroke.
  const [settled, setSettled] = useState({ texts, count: 0 });
  useEffect(() => {
    const timer = setTimeout(() => setSettled(({ count }) => ({ texts, count: count + 1 })), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [texts]);

  return useQuery({
    queryKey: ["comparison", settled.count, operator],
    async queryFn({ signal }) {
      const { desired, observed, rules, crd } = settled.texts;
      if (desired.trim() === "" || observed.trim() === "") return null;
      const body = { desired, observed, rules: rules.trim() ? rules : undefined, crd: crd.trim() ? crd : undefined };
      return api("POST /compare", { body: { ...body, operator: operator || undefined }, signal });
    },
    placeholderData: keepPreviousData,
    structuralSharing: false,
  });
}
