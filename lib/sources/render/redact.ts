import { get, isObject, type Json } from "../../manifest/json";
import { MASKED } from "../../manifest/secret";
import { documentsOf } from "./inputs";

const TELLING_KEY = /pass|secret$|token|key$|credential|^literals$/i;
/** Hiding a shorter text would garble the message, and so give the text away. */
const SHORTEST = 4;

export function hide(text: string, secrets: Iterable<string>): string {
  return [...new Set(secrets)]
    .filter((secret) => secret.length >= SHORTEST)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, MASKED), text);
}

/** Every value at any depth, line by line, since a program may quote them in any layout. */
export function textsIn(value: unknown): string[] {
  if (typeof value === "object") return Object.values(value ?? {}).flatMap(textsIn);
  if (typeof value === "number" || typeof value === "bigint") return [String(value)];
  return typeof value === "string" ? value.split("\n").flatMap(withValue) : [];
}

function withValue(line: string): string[] {
  return [line.trim(), line.slice(line.indexOf("=") + 1).trim()];
}

/** What a renderer's complaint must not quote of a file: Secrets' data, and values whose keys say that they are secret. */
export function secretsInFile(bytes: Buffer): string[] {
  try {
    return documentsOf(bytes, "").flatMap(secretsIn);
  } catch {
    // Broken YAML is what a renderer is likeliest to quote, and there is no telling its values apart.
    const lines = bytes.toString().split("\n");
    return /secret|pass|token/i.test(bytes.toString())
      ? lines.flatMap((line) => /[:=]\s*["']?([^"'\s].*?)["']?\s*$/.exec(line.slice(0, 5000))?.slice(1) ?? [])
      : [];
  }
}

function secretsIn(value: Json): string[] {
  if (Array.isArray(value)) return value.flatMap(secretsIn);
  if (!isObject(value)) return [];
  const holdsData = get(value, "kind") === "Secret" || get(value, "op") !== undefined;
  return Object.entries(value).flatMap(([key, item]) => {
    if (TELLING_KEY.test(key) || (holdsData && /^(data|stringData|value)$/.test(key))) return textsIn(item);
    // Kustomize takes patches as YAML within YAML.
    const embedded = key.startsWith("patch") ? [item].flat().filter((each) => typeof each === "string") : [];
    return [...embedded.flatMap((text) => secretsInFile(Buffer.from(text))), ...secretsIn(item)];
  });
}
