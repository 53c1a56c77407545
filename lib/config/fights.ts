import { z } from "zod";
import { durationSchema } from "../api/contract";

export const fightsSchema = z.strictObject({
  quietFor: durationSchema.default("15m").describe("A fight is over once nobody has kept it up for this long"),
});
