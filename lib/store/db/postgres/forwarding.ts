import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { deserialize, serialize } from "node:v8";
import { sql } from "kysely";
import type { Logger } from "pino";
import { ApiError, isApiError } from "../../../model/error";
import type { ProblemDocument } from "../../../model/records";
import { nextId } from "../../ids";
import type { Reader } from "../../store";
import type { Vault } from "../../vault";
import type { Stop, Term } from "./lead";
import type { Replicas } from "./replicas";
import { isAlive } from "./session";

type Answer = { result: unknown } | { problem: ProblemDocument };

/** Longer than a takeover. A call that nobody has taken by then is never run. */
const UNTAKEN = sql<string>`interval '25 seconds'`;
/** Notices hasten things. This is how often the table is read without one. */
const POLL_MS = 1_000;
const LAST_ANSWERS_MS = 2_000;

/** Calls to a role's leader, through the database: replicas need no route to each other. Each runs at most once. */
export class Forwarding {
  constructor(
    private readonly reader: Reader,
    private readonly replicas: Replicas,
    private readonly role: string,
  ) {}

  /** Gives what the leader's handler gave, or throws the `ApiError` that it threw. */
  async ask(request: unknown, signal: AbortSignal): Promise<unknown> {
    const { db, vault } = this.reader;
    const id = nextId();
    const row = { id, role: this.role, sealed_request: pack(vault, request), sent_at: sql<string>`now()` };
    await db.insertInto("calls").values(row).execute();
    this.replicas.tell(["calls"]);
    try {
      const answer = unpack(vault, await this.#awaitAnswer(id, signal)) as Answer;
      if ("problem" in answer) throw ApiError.from(answer.problem);
      return answer.result;
    } finally {
      await db.deleteFrom("calls").where("id", "=", id).execute();
    }
  }

  /** Takes calls for as long as the term holds. Its result stops taking them, and lets those under way be answered. */
  answer(term: Term, handle: (request: unknown) => Promise<unknown>, log: Logger): Stop {
    const stopping = new AbortController();
    const underWay = new Set<Promise<unknown>>();
    const report = (err: unknown): void => log.error({ err }, "A call from another replica failed");

    const taking = this.#poll("calls", stopping.signal, async () => {
      const calls = term.holds() ? await this.#take(term).catch(report) : undefined;
      for (const { id, sealed_request: sealed } of calls ?? []) {
        const run = async (): Promise<Answer> => ({ result: await handle(unpack(this.reader.vault, sealed)) });
        const answering: Promise<unknown> = run()
          .catch((error: unknown): Answer => {
            if (isApiError(error)) return { problem: error.problem };
            report(error);
            return { problem: new ApiError("internal", "The leading replica's log has the details.").problem };
          })
          .then((answer) => this.#store(id, answer))
          .catch(report)
          .finally(() => underWay.delete(answering));
        underWay.add(answering);
      }
    });
    return async () => {
      stopping.abort();
      await Promise.race([taking.then(() => Promise.all(underWay)), sleep(LAST_ANSWERS_MS, undefined, { ref: false })]);
    };
  }

  async #awaitAnswer(id: string, signal: AbortSignal): Promise<string> {
    const answer = await this.#poll("answers", signal, async () => {
      const call = await this.reader.db
        .selectFrom("calls")
        .select(["sealed_answer", "taken_by", isAlive(sql.ref("taken_by")).as("alive")])
        .select(sql<boolean>`sent_at + ${UNTAKEN} < now()`.as("late"))
        .where("id", "=", id)
        .executeTakeFirst();
      if (call?.sealed_answer) return call.sealed_answer;
      if (call?.taken_by === null && call.late) throw new ApiError("unavailable", `No replica leads the ${this.role}.`);
      if (!call || (call.taken_by !== null && !call.alive))
        throw new ApiError(
          "unavailable",
          "The leading replica went away before it answered, and may or may not have done this.",
        );
      return undefined;
    });
    if (answer === undefined) throw signal.reason;
    return answer;
  }

  async #take({ session }: Term): Promise<{ id: string; sealed_request: string }[]> {
    const { db } = this.reader;
    // Left by callers that died.
    await db
      .deleteFrom("calls")
      .where("sent_at", "<", sql<string>`now() - interval '1 hour'`)
      .execute();
    return db
      .updateTable("calls")
      .set({ taken_by: session.key })
      .where("role", "=", this.role)
      .where("taken_by", "is", null)
      .where("sent_at", ">", sql<string>`now() - ${UNTAKEN}`)
      .returning(["id", "sealed_request"])
      .execute();
  }

  async #store(id: string, answer: Answer): Promise<void> {
    const { db, vault } = this.reader;
    await db
      .updateTable("calls")
      .set({ sealed_answer: pack(vault, answer) })
      .where("id", "=", id)
      .execute();
    this.replicas.tell(["answers"]);
  }

  /** Looks until it finds something, or `signal` aborts. News that comes during a look brings on another. */
  async #poll<Found>(
    news: "calls" | "answers",
    signal: AbortSignal,
    look: () => Promise<Found | undefined>,
  ): Promise<Found | undefined> {
    while (!signal.aborted) {
      const round = new AbortController();
      const end = (): void => round.abort();
      const timer = setTimeout(end, POLL_MS);
      signal.addEventListener("abort", end);
      const next = once(this.replicas.heard, news, { signal: round.signal }).catch(() => undefined);
      try {
        const found = await look();
        if (found !== undefined) return found;
        await next;
      } finally {
        clearTimeout(timer);
        signal.removeEventListener("abort", end);
        end();
      }
    }
    return undefined;
  }
}

/** Encrypted, since a push holds Secrets. JSON would turn an argument that was left out into null. */
function pack(vault: Vault, value: unknown): string {
  return vault.seal([serialize(value).toString("base64")]);
}

function unpack(vault: Vault, sealed: string): unknown {
  const [text] = vault.unseal(sealed) as [string];
  return deserialize(Buffer.from(text, "base64"));
}
