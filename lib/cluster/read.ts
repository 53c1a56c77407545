import type { KubeObject, ObjectRef } from "../manifest/identity";
import { get, isObject, listAt, textAt, type Json } from "../manifest/json";
import { failure, type Failure } from "./reply";
import {
  hasImpossibleName,
  pathOf,
  selectionPathOf,
  whyOutOfScope,
  type Resource,
  type Scope,
  type Read,
} from "./resource";
import type { Transport } from "./transport";

/** `version` is the resourceVersion at which the whole list was taken. */
export type Listed = { kind: "listed"; version: string } | Failure;

export interface Page {
  /** Those of built-in kinds come without their type. */
  items: KubeObject[];
  version: string;
  isLast: boolean;
  /** About how many items follow, if the server says. */
  remaining: number | undefined;
}

interface Listing {
  resource: Resource;
  scope: Scope;
  signal?: AbortSignal | undefined;
  accept?: string | undefined;
  firstPageSize?: number;
}

const PAGE_SIZE = 500;

const NO_SUCH_PATH = "the server could not find the requested resource";

/** An `Accept` header for items without their content. A server that cannot leave it out sends them whole. */
export function metadataOnly(as: "PartialObjectMetadata" | "PartialObjectMetadataList"): string {
  return `application/json;as=${as};g=meta.k8s.io;v=v1,application/json`;
}

function isKubeObject(value: Json | undefined): value is KubeObject {
  return textAt(value, "metadata", "name") !== undefined;
}

/**
 * A consistent list, handed over a page at a time so that it is never in memory whole, until `onPage` has enough. If
 * that wishes for `whole`, the next page has whole objects, whatever `accept` is.
 */
export async function listPages(
  transport: Transport,
  { resource, scope, signal, accept, firstPageSize = PAGE_SIZE }: Listing,
  onPage: (page: Page) => "more" | "whole" | "enough",
): Promise<Listed> {
  let query: Record<string, string> = { limit: String(Math.min(firstPageSize, PAGE_SIZE)) };
  for (let wish: ReturnType<typeof onPage> = "more"; ;) {
    const path = selectionPathOf(resource, scope, query);
    const reply = await transport.send({ path, accept: wish === "whole" ? undefined : accept, signal });
    if (reply.kind === "failure") return reply;
    const { metadata } = reply.body;
    // Taken for an empty list, a proxy's own JSON would make every object missing.
    if (!isObject(metadata) || !("items" in reply.body))
      return failure(`The answer to a list of ${resource.plural} is not a list.`);

    const [version = "", next] = [textAt(metadata, "resourceVersion"), textAt(metadata, "continue")];
    const remaining = get(metadata, "remainingItemCount");
    wish = onPage({
      items: listAt(reply.body, "items").filter(isKubeObject),
      version,
      // A page may be short, or empty, and still not be the last.
      isLast: !next,
      remaining: typeof remaining === "number" ? remaining : undefined,
    });
    if (!next || wish === "enough") return { kind: "listed", version };
    query = { limit: String(PAGE_SIZE), continue: next };
  }
}

/** The version from which a watch of the scope would start now. */
export function latestVersion(transport: Transport, listing: Listing): Promise<Listed> {
  const accept = metadataOnly("PartialObjectMetadataList");
  return listPages(transport, { ...listing, accept, firstPageSize: 1 }, () => "enough");
}

/** What can be said of an object without asking, where no request could name it. */
export function readUnaddressable(resource: Resource, ref: ObjectRef): Read | null {
  const message = whyOutOfScope(resource, ref);
  if (message !== null) return { kind: "failed", message };
  return hasImpossibleName(ref) ? { kind: "missing" } : null;
}

/** A failure with the code 404 is about the path: its version is no longer served, or a proxy has lost its way. */
export async function getObject(
  transport: Transport,
  resource: Resource,
  ref: ObjectRef,
): Promise<Exclude<Read, { kind: "failed" }> | Failure> {
  const known = readUnaddressable(resource, ref);
  if (known) return known.kind === "failed" ? failure(known.message) : known;
  const reply = await transport.send({ path: pathOf(resource, ref) });
  if (reply.kind === "failure") return reply.code === 404 && isAboutObject(reply) ? { kind: "missing" } : reply;
  return isKubeObject(reply.body)
    ? { kind: "found", object: reply.body }
    : failure(`The answer to a read of ${resource.plural} is not an object.`);
}

function isAboutObject({ status, message }: Failure): boolean {
  return status !== null && (Boolean(textAt(status, "details", "name")) || message !== NO_SUCH_PATH);
}

export function versionOf(object: KubeObject | null): string | undefined {
  return textAt(object, "metadata", "resourceVersion");
}

/** Versions from etcd are numbers that only grow. An aggregated API's may be anything, and then this is null. */
export function isLater(version: string | undefined, than: string | undefined): boolean | null {
  return isNumber(version) && isNumber(than) ? BigInt(version) > BigInt(than) : null;
}

function isNumber(version: string | undefined): version is string {
  return version !== undefined && /^\d+$/.test(version);
}
