import { expect, test } from "vitest";
import { readInput } from "./input";
import { OPERATIONS } from "./operations";
import { MIB } from "../manifest/limits/limits";

const read = (route, { search = "", body, headers, params = { name: "shop", id: "1" } } = {}) =>
  readInput(
    OPERATIONS[route],
    new Request(`http://localhost/?${search}`, { method: route.split(" ")[0], body, headers, duplex: "half" }),
    params,
  );

test("a query takes repeated lists, numbers and defaults", async () => {
  const { query } = await read("GET /reconciliations", {
    search: "state=pending&verdict=create&verdict=update&group=",
  });
  expect(query).toEqual({ limit: 100, state: ["pending"], verdict: ["create", "update"], group: "" });
});

test.each([
  ["GET /objects", "namepsace=shop", /no query parameter "namepsace"\. Use .*namespace/],
  ["GET /objects", "state=pending", /no query parameter "state"/],
  ["GET /objects", "__proto__=1", /no query parameter "__proto__"/],
  ["GET /objects", "source=a&source=b", /"source" may be given only once/],
  ["GET /objects", "limit=1001", 'The query parameter "limit" is not valid. It must be at most 1000.'],
  ["GET /objects", "verdict=updat", /"verdict\[0\]" is not valid. It must be one of in-sync, create/],
  ["DELETE /sources/{name}", "dryRun=true", /"dryRun"\. This operation takes none/],
])("%s refuses ?%s", async (route, search, message) => {
  await expect(read(route, { search })).rejects.toThrow(message);
});

test.each([
  ["", /must be JSON/],
  ['{"type": "push"', /must be JSON/],
  [Buffer.from('{"type": "push", "cluster": "\xff"}', "latin1"), /UTF-8/],
  ['{"type": "push", "prun": true}', /^The request is not valid.*"prun"/],
  [
    '{"type": "push", "rules": [{"compare": "exact", "paths": [1]}]}',
    /^The field "rules\[0\]\.paths\[0\]" is not valid/,
  ],
  [`{"type": "push", "adopt": [${Array(50).fill(1)}]}`, /It must be text. There are 45 more.$/],
  ["[".repeat(50_000) + "]".repeat(50_000), /nested more than 64/],
])("refuses bad settings (%#)", async (body, message) => {
  await expect(read("PUT /sources/{name}", { body })).rejects.toThrow(message);
});

test("checks the path's parameters", async () => {
  await expect(read("GET /sources/{name}", { params: { name: "Shop!" } })).rejects.toThrow(
    /"name" is not valid. Use up to 63/,
  );
});

test("keeps a 64-bit integer exact", async () => {
  const rules = '[{"compare": "default", "paths": ["spec.max"], "value": 9223372036854775807}]';
  const { body } = await read("PUT /sources/{name}", { body: `{"type": "push", "rules": ${rules}}` });
  expect(body.rules[0].value).toBe(9223372036854775807n);
});

test("refuses a body as soon as it has counted past the limit", async () => {
  const body = new ReadableStream({ start: (controller) => controller.enqueue(new Uint8Array(MIB + 1)) });
  await expect(read("PUT /sources/{name}", { body })).rejects.toMatchObject({ problem: { status: 413 } });
});

test.each([[[0]], [[1, 15, 1, 300, 70_000, 2]], [[16 * MIB - 1, 1, 1, MIB]]])(
  "joins chunks of %j bytes",
  async (sizes) => {
    const chunks = sizes.map((size, index) => Buffer.alloc(size, index + 1));
    const { body } = await read("PUT /sources/{name}/manifests", { body: ReadableStream.from(chunks) });
    expect(Buffer.concat(chunks).equals(body)).toBe(true);
  },
);

test("a small body takes no more memory than it needs, whatever its limit", async () => {
  const { body } = await read("PUT /sources/{name}/manifests", { body: Buffer.alloc(60_000) });
  expect(body.buffer.byteLength).toBe(60_000);
});

test("never takes an upload that was cut off for a whole one", async () => {
  const body = new ReadableStream({
    start: (controller) => controller.enqueue(Buffer.from("kind: ConfigMap\n")),
    pull: (controller) => controller.error(new Error("aborted")),
  });
  await expect(read("PUT /sources/{name}/manifests", { body })).rejects.toThrow(/cut off/);
});

test("refuses by Content-Length, without waiting for the body", async () => {
  const request = { body: new ReadableStream(), headers: { "content-length": String(128 * MIB + 1) } };
  await expect(read("PUT /sources/{name}/manifests", request)).rejects.toThrow(/up to 128 MiB/);
});

test("brackets and commas in a text are not counted, and a batch of the largest size is taken", async () => {
  const items = Array(100_000).fill({ id: "1", digest: '\\"[{,', confirm: "\\" });
  const { body } = await read("POST /reconciliations/approve", {
    body: JSON.stringify({ items, comment: "[".repeat(99) }),
  });
  expect(body.items).toHaveLength(100_000);
});

test("stalled uploads use up the room of their own operation alone, and give it back when they end", async () => {
  const route = "PUT /sources/{name}";
  const controllers = [];
  const stalled = Array.from({ length: 64 }, () => {
    const body = new ReadableStream({
      start: (controller) => void (controllers.push(controller), controller.enqueue(new Uint8Array(MIB))),
    });
    return read(route, { body }).catch((error) => error.message);
  });
  await new Promise(setImmediate);
  const body = '{"type": "push"}';
  await expect(read(route, { body })).rejects.toMatchObject({ problem: { status: 503, retryAfterSeconds: 5 } });
  await expect(read("POST /reconciliations/approve", { body: '{"items": []}' })).resolves.toBeDefined();

  for (const controller of controllers) controller.error(new Error("aborted"));
  expect(new Set(await Promise.all(stalled))).toEqual(new Set(["The body was cut off."]));
  await expect(read(route, { body })).resolves.toMatchObject({ body: { type: "push" } });
});
