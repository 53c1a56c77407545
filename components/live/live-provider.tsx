"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createContext, use, useEffect, useState, type ReactNode } from "react";
import { isApiError } from "@/lib/model/error";
import { followChanges, type Connection, type Topic } from "./follow-changes";

declare module "@tanstack/react-query" {
  interface Register {
    /** The `change` topics that make a query stale. */
    queryMeta: { topics: Topic[] };
  }
}

const ConnectionContext = createContext<Connection>("connecting");

export function useConnection(): Connection {
  return use(ConnectionContext);
}

let hasConnected = false;

function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      queries: {
        // Each page arrives with fresh data, which an older cached answer would override.
        gcTime: 0,
        // The first event of a connection refetches everything, so until then a page's own data will do.
        refetchOnMount: () => hasConnected,
        refetchOnWindowFocus: false,
        // Loopback works while the browser thinks that it is offline.
        networkMode: "always",
        retry: (failures, error) => failures < 1 && !(isApiError(error) && error.problem.status < 500),
      },
      mutations: { networkMode: "always" },
    },
  });
}

export function LiveProvider({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(createQueryClient);
  const [connection, setConnection] = useState<Connection>("connecting");

  useEffect(
    () =>
      followChanges({
        onConnection(now) {
          hasConnected = true;
          setConnection(now);
        },
        refetch: (topics) =>
          client.invalidateQueries({ predicate: ({ meta }) => meta?.topics.some((one) => topics.has(one)) ?? false }),
      }),
    [client],
  );

  return (
    <QueryClientProvider client={client}>
      <ConnectionContext value={connection}>{children}</ConnectionContext>
    </QueryClientProvider>
  );
}
