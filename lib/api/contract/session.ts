import { z } from "zod";
import { timestamp } from "./common";

export const signInSchema = z.strictObject({ token: z.string() });
export const sessionSchema = z.object({ expiresAt: timestamp });
