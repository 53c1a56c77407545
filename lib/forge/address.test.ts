import { expect, test } from "vitest";
import { forgeAddress } from "./address";

const addressOf = (forge, url, covers, apiUrl?) =>
  forgeAddress({ credentials: { bot: { type: "token", url: covers, token: { env: "T" } } } }, url, {
    ...{ forge, credential: "bot", apiUrl },
  });

test.each([
  ["github", "https://github.com/team/fleet.git", "https://github.com/team", "https://api.github.com", "team/fleet"],
  ["github", "git@github.com:team/fleet.git", "https://github.com", "https://api.github.com", "team/fleet"],
  ["github", "https://git.test/team/fleet", "https://git.test/team", "https://git.test/api/v3", "team/fleet"],
  ["gitlab", "https://git.test/a/b/fleet.git", "https://git.test/a", "https://git.test/api/v4", "a/b/fleet"],
  ["gitea", "ssh://git@git.test:2222/a/b.git", "https://git.test:3000/a", "https://git.test:3000/api/v1", "a/b"],
  ["gitea", "https://git.test/gitea/a/b", "https://git.test/gitea/a", "https://git.test/gitea/api/v1", "a/b"],
])("%s at %s has its usual API", (forge, url, covers, apiUrl, project) => {
  expect(addressOf(forge, url, covers)).toMatchObject({ apiUrl, project });
  expect(addressOf(forge, url, covers, `${apiUrl}/`)).toMatchObject({ apiUrl, project });
});

test("a declared API may be anywhere under the credential's address", () => {
  const [url, root] = ["https://git.test/lab/a/b/c", "https://git.test/lab"];
  expect(addressOf("gitlab", url, root, `${root}/api/v4`).project).toBe("a/b/c");
  expect(addressOf("github", "/srv/team/fleet", "https://api.test", "https://api.test").project).toBe("team/fleet");
});

test.each([
  ["another host", "https://other.test/team/fleet", undefined],
  ["another owner", "https://git.test/team-b/fleet", undefined],
  ["another owner, at the usual API", "https://git.test/team-b/fleet", "https://git.test/api/v1"],
  ["plain HTTP", "http://git.test/team/fleet", undefined],
  ["an API on another host", "https://git.test/team/fleet", "https://git.test.other.test/api/v1"],
  ["an API on another port", "https://git.test/team/fleet", "https://git.test:8443/api/v1"],
  ["another path of the host", "https://git.test/team/fleet", "https://git.test/elsewhere"],
])("the token does not go to %s", (_, url, apiUrl) => {
  expect(() => addressOf("gitea", url, "https://git.test/team", apiUrl)).toThrow("serves only");
});

test("one repository is the same over HTTPS and SSH, in any case", () => {
  const [a, b] = ["https://git.test/Team/Fleet", "git@git.test:team/fleet.git"];
  expect(addressOf("gitea", a, "https://git.test").repository).toBe(
    addressOf("gitea", b, "https://git.test").repository,
  );
});
