import type { z } from "zod";
import { MAX_COMMIT_TEXT, type pushQuerySchema } from "../api/contract";
import { findProgram, run } from "../fetch/program";

/** Asks the git repository of the working directory. */
export async function describeCommit(revision: string): Promise<Partial<z.output<typeof pushQuerySchema>>> {
  const format = "--format=%H%x00%an%x00%ae%x00%s";
  const args = ["log", "-1", "--no-show-signature", format, "--end-of-options", `${revision}^{commit}`, "--"];
  const printed = await run(findProgram("git"), args, {
    cwd: ".",
    env: process.env,
    seconds: 30,
    redact: (text) => text,
  });
  const [commit, author, email, subject] = printed
    .toString()
    .split("\0")
    .map((text) => text.trim().slice(0, MAX_COMMIT_TEXT));
  return { commit, author, email, subject };
}
