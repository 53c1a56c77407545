import type { Json } from "../manifest/json";
import { canonicalJson } from "../manifest/json-text";
import type { Policy } from "../model/records";
import type { Binding } from "../policy/grants";
import { appendAudit } from "./audit";
import type { Reader, Store, Transaction } from "./store";

type Name = "policies" | "roles";

async function textOf({ db }: Reader, name: Name | "issuers"): Promise<string> {
  const row = await db.selectFrom("declarations").select("value").where("name", "=", name).executeTakeFirst();
  return row?.value ?? "[]";
}

let parsed = { text: "[]", policies: [] as Policy[] };

/** Those in force. They are read from the store, so that all replicas judge alike while their files differ. */
export async function storedPolicies(reader: Reader): Promise<Policy[]> {
  const text = await textOf(reader, "policies");
  if (text !== parsed.text) parsed = { text, policies: JSON.parse(text) as Policy[] };
  return parsed.policies;
}

/** The provider and the bindings by which approvals are checked. As with policies, all replicas read the same. */
export async function storedAccess(reader: Reader): Promise<{ issuer: string | undefined; roles: Binding[] }> {
  const [issuer] = JSON.parse(await textOf(reader, "issuers")) as string[];
  return { issuer, roles: JSON.parse(await textOf(reader, "roles")) as Binding[] };
}

export function declareIssuer(transaction: Transaction, issuer: string | undefined): Promise<void> {
  return save(transaction, "issuers", JSON.stringify(issuer === undefined ? [] : [issuer]));
}

async function save({ db }: Transaction, name: Name | "issuers", value: string): Promise<void> {
  await db
    .insertInto("declarations")
    .values({ name, value })
    .onConflict((conflict) => conflict.column("name").doUpdateSet({ value }))
    .execute();
}

/** Stores a list from the configuration file, and records how it differs from the last. False if it does not. */
export async function declare(transaction: Transaction, name: Name, items: readonly object[]): Promise<boolean> {
  const linesOf = (text: string): string[] => (JSON.parse(text) as Json[]).map(canonicalJson);
  const value = JSON.stringify(items);
  const [before, after] = [linesOf(await textOf(transaction, name)), linesOf(value)];
  await save(transaction, name, value);

  const removed = before.filter((line) => !after.includes(line));
  const added = after.filter((line) => !before.includes(line));
  if (added.length + removed.length === 0) return false;
  await appendAudit(transaction, {
    type: `${name}-changed`,
    by: "driftgate.yaml",
    summary: `${name === "roles" ? "Role bindings" : "Policies"}: ${added.length} added, ${removed.length} removed`,
    message: [...removed.map((line) => `- ${line}`), ...added.map((line) => `+ ${line}`)].join("\n"),
  });
  return true;
}

/** A secret that every replica must agree on. The first to ask makes it. */
export function sharedSecret(store: Store, name: string, make: () => string): Promise<string> {
  return store.transaction(async ({ db, vault }) => {
    const row = await db.selectFrom("singletons").select("value").where("name", "=", name).executeTakeFirst();
    if (row) return (vault.unseal(row.value) as [string])[0];
    const secret = make();
    await db
      .insertInto("singletons")
      .values({ name, value: vault.seal([secret]) })
      .execute();
    return secret;
  });
}
