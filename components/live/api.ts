import { createClient } from "@/lib/api/client";

export const api = createClient();
