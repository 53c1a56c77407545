const SHARE_PATH = /^(\/+(?:share|api\/v1\/shared)\/+)[^/]+/;

/** Whether a request's path holds a share link's token. */
export function isSharePath(path: string): boolean {
  return SHARE_PATH.test(path);
}

/** The path as a log may have it. */
export function withoutToken(path: string): string {
  return path.replace(SHARE_PATH, "$1{token}");
}
