import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const POST = handle("POST /sources/{name}/webhook", ({ params, body, headers }) =>
  facade().deliverWebhook(params.name, {
    body,
    signature: headers.get("x-hub-signature-256") ?? headers.get("x-hub-signature"),
    token: headers.get("x-gitlab-token"),
  }),
);
