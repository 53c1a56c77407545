import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const POST = handle("POST /people/remove", ({ caller, body }) => facade().removePerson(caller, body.person));
