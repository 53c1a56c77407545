import { BlockList, isIP, isIPv6 } from "node:net";

type Locator = (peer: string, forwardedFor: string | undefined) => string;

/**
 * Gives the function that tells where a request came from. Each proxy appends the address that it saw to
 * X-Forwarded-For, so the last one that is not a trusted proxy's is the last that a client cannot have made up.
 */
export function clientLocator(trustedProxies: readonly string[]): Locator {
  const trusted = new BlockList();
  for (const range of trustedProxies) {
    const [address = "", bits] = range.split("/");
    if (bits === undefined) trusted.addAddress(address, familyOf(address));
    else trusted.addSubnet(address, Number(bits), familyOf(address));
  }
  return (peer, forwardedFor = "") => {
    let address = peer;
    for (const hop of forwardedFor
      .split(",")
      .map((text) => text.trim())
      .reverse()) {
      if (!isIP(hop) || !trusted.check(address, familyOf(address))) break;
      address = hop;
    }
    return networkOf(address.replace(/^::ffff:(?=\d+\.)/i, ""));
  };
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIPv6(address) ? "ipv6" : "ipv4";
}

/** One IPv6 client has a whole /64 to itself. */
function networkOf(address: string): string {
  if (!isIPv6(address)) return address;
  const [head = [], tail = []] = address.split("::").map((half) => half.split(":").filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill("0"), ...tail];
  return `${groups
    .slice(0, 4)
    .map((group) => parseInt(group, 16).toString(16))
    .join(":")}::/64`;
}
