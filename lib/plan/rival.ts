/** The start of each message about the other source that has an object's first claim. */
export function describeRival(source: string): string {
  return `The source "${source}"`;
}

const NAMED = /The source "([^"]+)"(?= (?:already )?holds )/g;

/** A message is stored once for all its readers, and not each of them may know of that source. */
export function withoutRivals(message: string, isKnown: (source: string) => boolean): string {
  return message.replace(NAMED, (named, source: string) => (isKnown(source) ? named : "Another source"));
}
