const HERE = "http://driftgate.invalid";

/** `next` if a browser would read it as a path on this server, and otherwise the inbox. */
export function localPath(next: string | null): string {
  if (!next?.startsWith("/") || !URL.canParse(next, HERE)) return "/";
  const { origin, pathname, search } = new URL(next, HERE);
  // `/.//host` is local, but resolves to a path that names a host when it is read again.
  return origin === HERE && !pathname.startsWith("//") ? pathname + search : "/";
}
