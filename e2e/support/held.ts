import { until } from "./until";

/** The error of a write that must be refused. */
export function refusalOf(write: Promise<unknown>) {
  return write.then(
    () => Promise.reject(new Error("The write was admitted")),
    (error) => error,
  );
}

/** Reviews, through one server's API, the writes that a gate holds. */
export function heldWrites(api) {
  const get = (id: string) => api.get(`/reconciliations/${id}`);
  const decide = ({ id, digest, object }, decision: string) =>
    api.call("POST", `/reconciliations/${id}/${decision}`, { digest, confirm: object.name });
  return {
    get,
    approve: (held) => decide(held, "approve"),
    reject: (held) => decide(held, "reject"),
    reaches: ({ id }, state: string) => until(`${id} to be ${state}`, async () => (await get(id)).state === state),
    all: async (source: string) => (await api.get(`/reconciliations?source=${source}`)).items,

    /** The reconciliation that the write's refusal links to. */
    async of(write: Promise<unknown>) {
      const error = await refusalOf(write);
      const [, id] = /\/reconciliations\/(\w+)/.exec(error.message) ?? [];
      if (!id) throw error;
      return get(id);
    },
  };
}
