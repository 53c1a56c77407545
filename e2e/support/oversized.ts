import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";

const MIB = 2 ** 20;

/** Room for the server and one body of the largest size as text, but not for that body parsed. */
export const HEAP_CAP = { NODE_OPTIONS: "--max-old-space-size=320" };

/** The push source that these requests name. */
export const SOURCE = "limits";

const PUSH = `PUT /sources/${SOURCE}/manifests`;
const HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
const PAD = "x".repeat(1100);
const OBJECT = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"data":{"a":"${PAD}"}}`;

const blank = (bytes: number) => () => Buffer.alloc(bytes + 1, " ");
const listOf = (count: number, item: string) => `[${`${item},`.repeat(count - 1)}${item}]`;
const json = (value: unknown) => () => JSON.stringify(value);
const aliases = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} ${listOf(10, `*a${n}`)}`).join("\n");
const keys = Array.from({ length: 2000 }, (_, n) => `k${n}: 0`).join(",");

/**
 * For each stated limit, input that is past it: a request, its body, and what the refusal says. Where it is not the
 * size that is past its limit, the body is about as large as it may be.
 */
export const OVERSIZED: Record<string, [route: string, body: () => string | Buffer, refusal: RegExp]> = {
  "Manifests of over 128 MiB": [PUSH, blank(128 * MIB), /up to 128 MiB/],
  "100,001 objects, as YAML documents": [
    PUSH,
    () => `---\n${HEAD}data: {a: ${PAD}}\n`.repeat(100_001),
    /100,000 objects/,
  ],
  "100,001 objects, as a YAML List": [
    PUSH,
    () => `kind: List\nitems:\n${`- ${HEAD.replaceAll("\n", "\n  ")}data: {a: ${PAD}}\n`.repeat(100_001)}`,
    /100,000 objects/,
  ],
  "100,001 objects, as a JSON List": [
    PUSH,
    () => `{"kind":"List","items":${listOf(100_001, OBJECT)}}`,
    /100,000 objects/,
  ],
  "100,001 objects, as lines of JSON": [PUSH, () => `${OBJECT}\n`.repeat(100_001), /100,000 objects/],
  "100,001 objects, as a flow-style YAML List": [
    PUSH,
    () => `kind: List\nitems: ${listOf(100_001, OBJECT.replaceAll('":', ": ").replaceAll('"', ""))}`,
    /100,000 objects/,
  ],
  "An object with a text of 40 million lines": [PUSH, () => `${HEAD}a: |\n${" x\n".repeat(40e6)}`, /8 MiB/],
  "An item with a text of 20 million lines": [PUSH, () => `- a: |\n${"    x\n".repeat(20e6)}`, /8 MiB/],
  "An object with a JSON string of 120 MB": [PUSH, () => OBJECT.replace(PAD, "x".repeat(120e6)), /8 MiB/],
  "A bracket before 8 million plain lines": [PUSH, () => `{\n${"kind: Service\n".repeat(8e6)}`, /8 MiB/],
  "An object of 40 million values, as JSON": [PUSH, () => `{"a":${listOf(40e6, "{}")}}`, /250,000 values/],
  "An object of 40 million values, as YAML": [PUSH, () => `${HEAD}a: ${listOf(40e6, "{}")}`, /250,000 values/],
  "An object of 2 million values, within 8 MiB": [PUSH, () => `${HEAD}a: ${listOf(2e6, "{}")}`, /250,000 values/],
  "40 million values, as a JSON list": [PUSH, () => listOf(1000, `{"a":${listOf(40_000, "{}")}}`), /10,000,000 values/],
  "20 million values, as YAML documents": [
    PUSH,
    () => `---\n${HEAD}a:\n${"- 0\n".repeat(20_000)}`.repeat(1000),
    /10,000,000 values/,
  ],
  "20 million values, as flow-style YAML documents": [
    PUSH,
    () => `---\n${HEAD}a: ${listOf(20_000, "{}")}\n`.repeat(1000),
    /10,000,000 values/,
  ],
  "20 million values, as lines of JSON": [
    PUSH,
    () => `${OBJECT.replace(`"${PAD}"`, listOf(20_000, "{}"))}\n`.repeat(1000),
    /10,000,000 values/,
  ],
  "30 million empty documents": [PUSH, () => "---\n".repeat(30e6), /1,000,000 documents/],
  "A manifest nested 100 million deep": [PUSH, () => "[".repeat(100e6), /100 levels/],
  "Aliases that expand a trillion times": [PUSH, () => `${HEAD}a0: &a0 x\n${aliases}`, /Aliases expand/],
  "Merge keys that copy 2 million entries": [
    PUSH,
    () => `${HEAD}a: &a {${keys}}\nb: ${listOf(1000, "{<<: *a}")}`,
    /Merge keys/,
  ],
  "A preview of over 128 MiB": [`POST /sources/${SOURCE}/previews`, blank(128 * MIB), /up to 128 MiB/],
  "A batch of over 32 MiB": ["POST /reconciliations/approve", blank(32 * MIB), /up to 32 MiB/],
  "A batch of 10 million items": [
    "POST /reconciliations/approve",
    () => `{"items":${listOf(10e6, "{}")}}`,
    /100,000 entries/,
  ],
  "A batch of 10 million values": [
    "POST /reconciliations/reject",
    () => listOf(1000, listOf(10_000, "{}")),
    /500,000 values/,
  ],
  "A batch nested 16 million deep": [
    "POST /reconciliations/approve",
    () => "[".repeat(16e6) + "]".repeat(16e6),
    /64 levels/,
  ],
  "A comparison of over 8 MiB": ["POST /compare", blank(8 * MIB), /up to 8 MiB/],
  "A comparison of 100,000 objects": [
    "POST /compare",
    () => JSON.stringify({ desired: `---\n${HEAD}`.repeat(100_000), observed: "" }),
    /up to 1000 objects/,
  ],
  "A webhook of over 5 MiB": [`POST /sources/${SOURCE}/webhook`, blank(5 * MIB), /up to 5 MiB/],
  "A sign-in of over 16 KiB": ["POST /session", blank(16 * 1024), /up to 16 KiB/],
  "Settings of over 1 MiB": [`PUT /sources/${SOURCE}`, blank(MIB), /up to 1 MiB/],
  "100,000 rules": [`PUT /sources/${SOURCE}`, () => `{"type":"push","rules":${listOf(100_000, "{}")}}`, /1,000 rules/],
  "A source's name of 64 letters": [`PUT /sources/${"a".repeat(64)}`, json({ type: "push" }), /up to 63/],
  "101 globs to exclude": [
    "PUT /sources/folder",
    json({ type: "directory", path: "app", exclude: Array(101).fill("a") }),
    /exclude.*100/,
  ],
  "A comment of 4,001 characters": [
    "POST /reconciliations/approve",
    json({ items: [], comment: "a".repeat(4001) }),
    /comment.*4000/,
  ],
  "A token for over a year": [
    "POST /tokens",
    json({ name: "a", role: "viewer", expiresInSeconds: 366 * 86_400 }),
    /expiresInSeconds/,
  ],
  "A page of 1,001 rows": ["GET /objects?limit=1001", () => "", /limit.*1000/],
};

/** Begins a request. It declares no length, so the server has to count. */
export function startUpload({ url, token }: { url: string; token: string }, route: string) {
  const [method, path] = route.split(" ");
  const headers = { authorization: `Bearer ${token}`, "transfer-encoding": "chunked" };
  return request(`${url}/api/v1${path}`, { method, headers }).on("error", () => undefined);
}

/** The status and the problem's detail. */
export async function answerTo(server: { url: string; token: string }, route: string, body: string | Buffer) {
  const upload = startUpload(server, route).end(body);
  const [response] = await once(upload, "response");
  const { detail } = JSON.parse(await text(response));
  upload.destroy();
  return { status: response.statusCode, detail };
}
