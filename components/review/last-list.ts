const LIST = /^\/(?:|objects|history|revisions\/[^/]+|sources\/[^/]+)$/;

/** As much of the Navigation API as is used here. Older browsers have none. */
interface Navigation {
  currentEntry: { index: number } | null;
  entries(): { url: string | null }[];
}

/** The list that this tab last showed, with its filters and its place, or else the inbox. */
export function lastList(): string {
  const { navigation } = globalThis as { navigation?: Navigation };
  const earlier = navigation?.entries().slice(0, navigation.currentEntry?.index) ?? [];
  return earlier.findLast(({ url }) => url !== null && LIST.test(new URL(url).pathname))?.url ?? "/";
}
