import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { remoteOf } from "../model/records";

/** A local path is taken as a `file:` address. */
export function urlOf(address: string): URL | undefined {
  return isAbsolute(address) ? pathToFileURL(address) : remoteOf(address);
}

/** Whether an address is at or under a prefix, by whole names: `/team` does not take in `/team-b`. */
export function isUnder(prefix: string, address: string): boolean {
  const [above, url] = [urlOf(prefix), urlOf(address)];
  if (!above || !url || above.protocol !== url.protocol || hostOf(above) !== hostOf(url)) return false;
  if (above.username !== "" && above.username !== url.username) return false;
  return folderOf(url).startsWith(folderOf(above)) && !climbs(url);
}

/** Forges serve one repository over HTTPS and SSH, with or without `.git`. */
export function isSameRepository(one: string, other: string): boolean {
  const [a, b] = [urlOf(one), urlOf(other)];
  if (!a || !b || folderOf(a) !== folderOf(b)) return false;
  return a.protocol === b.protocol ? hostOf(a) === hostOf(b) : a.hostname.toLowerCase() === b.hostname.toLowerCase();
}

function hostOf({ protocol, host }: URL): string {
  return (protocol === "ssh:" ? host.replace(/:22$/, "") : host).toLowerCase();
}

function folderOf({ pathname }: URL): string {
  return `${pathname.replace(/(\.git)?\/?$/, "")}/`;
}

/** A server may see `..` where a URL parser does not, which would lead out of the prefix. */
function climbs({ pathname }: URL): boolean {
  const plain = pathname.replace(/%(?:25)*(2e|2f|5c|3b)/gi, (_, code: string) => decodeURIComponent(`%${code}`));
  return /[/\\]\.\.([/\\;]|$)/.test(plain);
}
