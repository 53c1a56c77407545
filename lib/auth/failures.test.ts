import { expect, test } from "vitest";
import { clientLocator } from "./failures";

test.each([
  [[], "10.0.0.1", "192.0.2.1", "10.0.0.1"],
  [["10.0.0.0/8"], "198.51.100.1", "192.0.2.1", "198.51.100.1"],
  [["10.0.0.0/8"], "::ffff:10.0.0.1", "203.0.113.9, 192.0.2.1, 10.0.0.2", "192.0.2.1"],
  [["10.0.0.1"], "10.0.0.1", "192.0.2.1, not an address", "10.0.0.1"],
  [["10.0.0.1"], "10.0.0.1", undefined, "10.0.0.1"],
  [[], "::ffff:192.0.2.1", undefined, "192.0.2.1"],
  [["::1"], "::1", "2001:0DB8::1:2:3:4:5", "2001:db8:0:1::/64"],
])("trusting %j, a request from %s for %s counts against %s", (trusted, peer, forwardedFor, address) => {
  expect(clientLocator(trusted)(peer, forwardedFor)).toBe(address);
});
