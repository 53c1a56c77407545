import type { Pull } from "../../store/pull-requests";

export interface Comment {
  id: number;
  authorId: number | undefined;
  body: string;
}

export interface Status {
  state: "pending" | "success" | "failure" | "canceled";
  /** Fixed words and numbers, well within GitHub's 140 characters. */
  description: string;
  url: string;
}

export const STATUS_NAME = "driftgate";

/** One repository on a git host. Every call may throw a `ForgeError`. */
export interface Forge {
  /** The id of the token's account. */
  self(): Promise<number>;
  defaultBranch(): Promise<string>;
  openPulls(): Promise<Pull[]>;
  /** At least those that were merged since then. */
  recentPulls(since: number): Promise<Pull[]>;
  pull(number: number): Promise<Pull>;
  comments(number: number): Promise<Comment[]>;
  addComment(number: number, body: string): Promise<void>;
  editComment(number: number, id: number, body: string): Promise<void>;
  removeComment(number: number, id: number): Promise<void>;
  setStatus(pull: Pull, status: Status): Promise<void>;
}
