import { BlockList, isIP, isIPv6 } from "node:net";
import { ApiError } from "../model/error";
import { appendAudit } from "../store/audit";
import type { Reader, Store } from "../store/store";

const WINDOW_MINUTES = 10;
const MOST_FROM_ONE_ADDRESS = 20;
/** Bounds guessing from many addresses, and so how fast strangers can fill the audit log. */
const MOST_IN_ALL = 500;

interface Failure {
  address: string;
  /** What was tried. Trying it again, as a pipeline with an old token does, is no new guess and is not counted. */
  attempt: string;
  summary: string;
}

type Locator = (peer: string, forwardedFor: string | undefined) => string;

export async function checkLimit({ db }: Reader, address: string): Promise<void> {
  const recent = await db
    .selectFrom("failed_attempts")
    .select("address")
    .where("created_at", ">", windowStart())
    .execute();
  if (recent.length < MOST_IN_ALL && recent.filter((row) => row.address === address).length < MOST_FROM_ONE_ADDRESS)
    return;
  throw new ApiError("too-many-attempts", `Too many attempts have failed. Try again in ${WINDOW_MINUTES} minutes.`, {
    retryAfterSeconds: WINDOW_MINUTES * 60,
  });
}

/** Counts and audits a failure. Past the limit it throws, and writes nothing. */
export async function recordFailure(store: Store, { address, attempt, summary }: Failure): Promise<void> {
  // Transactions run one at a time, so a stranger who is past the limit must not get to queue for one.
  await checkLimit(store, address);
  await store.transaction(async (transaction) => {
    const { db, vault } = transaction;
    await checkLimit(transaction, address);
    await db.deleteFrom("failed_attempts").where("created_at", "<=", windowStart()).execute();
    const added = await db
      .insertInto("failed_attempts")
      // Keyed, since a wrong token may be a mistyped right one.
      .values({ id: vault.hash(`${address} ${attempt}`), address, created_at: new Date().toISOString() })
      .onConflict((conflict) => conflict.doNothing())
      .returning("id")
      .executeTakeFirst();
    if (added) await appendAudit(transaction, { type: "sign-in-failed", summary, message: `From ${address}` });
  });
}

function windowStart(): string {
  return new Date(Date.now() - WINDOW_MINUTES * 60_000).toISOString();
}

/**
 * Gives the function that tells where a request came from. Each proxy appends the address that it saw to
 * X-Forwarded-For, so the last one that is not a trusted proxy's is the last that a client cannot have made up.
 */
export function clientLocator(trustedProxies: readonly string[]): Locator {
  const trusted = new BlockList();
  for (const range of trustedProxies) {
    const [address = "", bits] = range.split("/");
    if (bits === undefined) trusted.addAddress(address, familyOf(address));
    else trusted.addSubnet(address, Number(bits), familyOf(address));
  }
  return (peer, forwardedFor = "") => {
    let address = peer;
    for (const hop of forwardedFor
      .split(",")
      .map((text) => text.trim())
      .reverse()) {
      if (!isIP(hop) || !trusted.check(address, familyOf(address))) break;
      address = hop;
    }
    return networkOf(address.replace(/^::ffff:(?=\d+\.)/i, ""));
  };
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIPv6(address) ? "ipv6" : "ipv4";
}

/** One IPv6 client has a whole /64 to itself. */
function networkOf(address: string): string {
  if (!isIPv6(address)) return address;
  const [head = [], tail = []] = address.split("::").map((half) => half.split(":").filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill("0"), ...tail];
  return `${groups
    .slice(0, 4)
    .map((group) => parseInt(group, 16).toString(16))
    .join(":")}::/64`;
}
