import type { Engine } from "./engine";

/** What may be asked of an engine from outside. Arguments and results are plain data, since it may be in another replica. */
export type EngineCalls = Omit<Engine, "startWriting" | "stop">;

/** `sources.push(a, b)` is the path `["sources", "push"]` with the arguments `[a, b]`. */
export interface Call {
  path: string[];
  args: unknown[];
}

/** Looks like an engine, and hands each call to `send`. */
export function standIn(send: (call: Call) => Promise<unknown>): EngineCalls {
  const at = (path: string[]): unknown =>
    new Proxy(() => undefined, {
      // With a `then`, it would be taken for a promise.
      get: (_, key) => (typeof key === "string" && key !== "then" ? at([...path, key]) : undefined),
      apply: (_, __, args: unknown[]) => send({ path, args }),
    });
  return at([]) as EngineCalls;
}

export async function perform(engine: EngineCalls, { path, args }: Call): Promise<unknown> {
  const member = (owner: unknown, key: string): unknown => (owner as Record<string, unknown> | undefined)?.[key];
  const owner = path.slice(0, -1).reduce(member, engine);
  const method = member(owner, path.at(-1) ?? "");
  if (typeof method !== "function") throw new Error(`The engine has no method ${path.join(".")}`);
  return (await method.apply(owner, args)) as unknown;
}
