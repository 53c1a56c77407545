import { z } from "zod";
import { version } from "../../package.json";
import { PROBLEM_TYPE } from "../model/error";
import * as contract from "../model/records";
import type { Operation } from "./contracts/operation";
import { OPERATIONS } from "./operations";
import { MIB } from "../manifest/limits/limits";
import { splitRoute } from "./route";

type Node = Record<string, unknown>;

const DESCRIPTION =
  "Errors are RFC 9457 problem documents with a stable `code`. Unknown query parameters and body keys are refused. " +
  "Integers in Kubernetes objects are exact to 64 bits, and Secret values are masked. " +
  "A browser may use the cookie from `POST /api/v1/session` in place of the token.";

/** The OpenAPI 3.1 document, made from the schemas that validate requests. */
export function openApiDocument(): Node {
  const [requests, responses] = [new Components("input"), new Components("output")];
  // Parts of other schemas, named here so that they are spelt out once.
  const { planSchema, healthSchema, objectRowSchema, reconciliationRowSchema, changeSchema, problemSchema } = contract;
  for (const part of [planSchema, healthSchema, objectRowSchema, reconciliationRowSchema, changeSchema])
    responses.refer(part);
  const failure = { description: "A problem", content: { [PROBLEM_TYPE]: { schema: responses.refer(problemSchema) } } };

  const paths: Record<string, Node> = {};
  for (const [route, operation] of Object.entries<Operation>(OPERATIONS)) {
    const { method, path } = splitRoute(route);
    (paths[path] ??= {})[method.toLowerCase()] = {
      operationId: operation.id,
      summary: operation.summary,
      security: [operation.role].flat().flatMap((role) => (role === "anyone" ? [] : [{ token: [role] }])),
      parameters: [...parametersOf(operation.params, "path"), ...parametersOf(operation.query, "query")],
      requestBody: requestBodyOf(operation, requests),
      responses: { ...successOf(operation, responses), default: failure },
    };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Driftgate", version, description: DESCRIPTION },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      schemas: { ...requests.schemas(), ...responses.schemas() },
    },
  };
}

function parametersOf(schema: z.ZodObject | undefined, place: "path" | "query"): Node[] {
  const { properties = {}, required = [] } = z.toJSONSchema(schema ?? z.object({}), { io: "input" });
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema,
  }));
}

function requestBodyOf({ body, mayLackBody, maxBodyBytes = MIB }: Operation, components: Components): Node | undefined {
  if (body === undefined) return undefined;
  const content =
    body === "bytes"
      ? { "application/yaml": { schema: { type: "string" } }, "application/json": { schema: {} } }
      : { "application/json": { schema: components.refer(body) } };
  return { required: !mayLackBody, description: `Up to ${maxBodyBytes} bytes`, content };
}

function successOf({ id, response }: Operation, components: Components): Node {
  if (response === undefined) return { 204: { description: "Done" } };
  if (response === "events") {
    const description =
      "Server-sent events named `change`, each with a Change as its data. The first names every topic.";
    return { 200: { description, content: { "text/event-stream": { schema: { type: "string" } } } } };
  }
  if (response === "file") {
    return { 200: { description: "A download", content: { "*/*": { schema: { type: "string" } } } } };
  }
  const schema = components.refer(response, `${id}Result`);
  return { 200: { description: "Done", content: { "application/json": { schema } } } };
}

/** Schemas under `#/components/schemas`, named as the contract exports them: `planSchema` is `Plan`. */
class Components {
  private readonly registry = z.registry<{ id: string }>();

  constructor(private readonly io: "input" | "output") {}

  refer(schema: z.ZodType, fallbackName = ""): Node {
    const name = Object.entries(contract).find(([, exported]) => exported === schema)?.[0] ?? fallbackName;
    const id = name.charAt(0).toUpperCase() + name.slice(1).replace(/Schema$/, "");
    if (!this.registry.has(schema)) this.registry.add(schema, { id });
    return { $ref: uriOf(id) };
  }

  schemas(): Node {
    const { schemas } = z.toJSONSchema(this.registry, {
      io: this.io,
      uri: uriOf,
      // Answers may gain keys, which a generated client must not refuse.
      override: ({ jsonSchema }) => {
        if (this.io === "output" && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      },
    });
    // Each comes as a document of its own, but an `$id` may not be a fragment.
    return Object.fromEntries(
      Object.entries(schemas).map(([id, schema]) => [id, { ...schema, $id: undefined, $schema: undefined }]),
    );
  }
}

function uriOf(id: string): string {
  return `#/components/schemas/${id}`;
}
