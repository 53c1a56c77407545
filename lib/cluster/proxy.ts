import { BlockList, isIP } from "node:net";

const LOOPBACK = ["127.0.0.0/8", "::1"];

/** The proxy that the environment gives for a server, by kubectl's rules: those of Go, which never proxies loopback. */
export function proxyFromEnvironment(server: URL, env: NodeJS.ProcessEnv): string | undefined {
  const variable = (name: string): string => [env[name], env[name.toLowerCase()]].find(Boolean) ?? "";
  const secure = server.protocol === "https:";
  const proxy = variable(secure ? "HTTPS_PROXY" : "HTTP_PROXY");
  const host = withoutBrackets(server.hostname);
  const port = server.port || (secure ? "443" : "80");
  const exceptions = [...LOOPBACK, ...variable("NO_PROXY").toLowerCase().split(",")];
  if (!proxy || host === "localhost" || exceptions.some((entry) => covers(entry.trim(), host, port))) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

/** An entry is `*`, a network, or an address or domain with an optional port. `.a.b` covers only names under `a.b`. */
function covers(entry: string, host: string, port: string): boolean {
  if (entry === "*") return true;
  const [, bracketed = entry, onlyPort = port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  const [name = "", bits] = withoutBrackets(bracketed).split("/");
  if (name === "" || onlyPort !== port) return false;
  if (isIP(name) || isIP(host)) return isInNetwork(host, name, bits);
  const domain = name.replace(/^\*\./, ".");
  return domain.startsWith(".") ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

function isInNetwork(host: string, address: string, bits: string | undefined): boolean {
  const [family, longest] = isIP(address) === 6 ? (["ipv6", 128] as const) : (["ipv4", 32] as const);
  const length = bits ?? String(longest);
  if (isIP(host) !== isIP(address) || !/^\d+$/.test(length) || Number(length) > longest) return false;
  const network = new BlockList();
  network.addSubnet(address, Number(length), family);
  return network.check(host, family);
}

function withoutBrackets(host: string): string {
  return host.replace(/^\[(.*)\]$/, "$1");
}
