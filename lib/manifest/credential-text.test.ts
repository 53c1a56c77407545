import { expect, test } from "vitest";
import { maskText } from "./credential-text";

const PEM = (kind) => `-----BEGIN ${kind}-----\nCANARY\nCANARY==\n-----END ${kind}-----\n`;

test.for([
  "db:\n  password: CANARY and CANARY\n  host: plain",
  'password: "CANARY \\" CANARY" # plain',
  "password: 'CANARY''CANARY'\nhost: plain",
  "clientSecret: |\n  CANARY\n\n  a: CANARY\nhost: plain",
  "password:\n  CANARY\nhost: plain",
  "passwords:\n- CANARY\n- CANARY\nhost: plain",
  "passwords:\n  alice: CANARY\nhost: plain",
  "api_keys: [CANARY, CANARY]\nhost: plain",
  "password: {noop}CANARY\nhost: plain",
  "db: {password: CANARY, host: plain}",
  "key: CANARY\r\nhost: plain\r\n",
  "# password: CANARY\nhost: plain",
  "env:\n  - name: DB_PASSWORD\n    value: CANARY\n  - name: LEVEL\n    value: plain",
  "env:\n  - value: CANARY\n    name: DB_PASSWORD\n  - value: plain\n    name: LEVEL",
  "env: [{name: DB_PASSWORD, value: CANARY}, {name: LEVEL, value: plain}]",
  'args:\n  - --token\n  - CANARY\n  - "--password"\n  - "CANARY"\n  - plain',
  '{"token":"CANARY","host":"plain",}',
  '{\\"token\\":\\"CANARY\\",\\"host\\":\\"plain\\"}',
  '// settings\n{\n  "pin": 1234, "auth": {"password": "CANARY"},\n  "host": "plain"\n}',
  "[db]\npassword = CANARY CANARY\nhost = plain",
  'export DB_PASSWORD="CANARY\nCANARY"\nHOST=plain',
  "PGPASSWORD=CANARY;CANARY\nHOST=plain",
  "spring.datasource.password=CANARY\\\n  CANARY\nhost=plain",
  "db.password:CANARY\nhost:plain",
  'secret_key_base = """\nCANARY\n"""\nhost = "plain"',
  "<db><password>CANARY</password><host>plain</host></db>",
  '<wsse:Password Type="text"><![CDATA[<CANARY>]]></wsse:Password> plain',
  '<db password="CANARY" host="plain"/>',
  '<add key="DbPassword" value="CANARY"/><add key="plain" value="x"/>',
  '<entry key="password">CANARY</entry> plain',
  "<name>db.password</name>\n<value>CANARY</value> plain",
  "requirepass CANARY\nbind plain",
  "requirepass CANARY # plain",
  "[OUTPUT]\n    Host plain\n    Password CANARY\n    Shared_Key CANARY",
  "FROM plain\nENV DB_PASSWORD CANARY",
  'proxy_set_header Authorization "Basic CANARY";\nproxy_set_header X-Api-Key CANARY;\nproxy_set_header Host plain;',
  "CACHE_TOKEN=CANARY\nPROXY_SECRET=CANARY\nCACHE_KEY=plain",
  "API_KEY_STRIPE=CANARY\nENCRYPTION_KEY_V2=CANARY\nAPI_KEY_HEADER=plain",
  "api_keys:\n  alice: CANARY\nhost: plain",
  `routing_key: CANARY${"0".repeat(26)}\nqueue:\n  routing_key: plain`,
  "machine plain login me password CANARY",
  "define('DB_PASSWORD', 'CANARY'); plain",
  "$config['api_key'] => 'CANARY', plain",
  "CREATE USER plain WITH PASSWORD 'CANARY';",
  "serve --password=CANARY --token CANARY --level plain",
  "--password=CANARY --level=plain",
  "java -Ddb.password=CANARY -jar plain",
  "kubectl create secret generic plain --from-literal=password=CANARY",
  "mysql -h plain -pCANARY",
  'curl -u me:CANARY -H "Authorization: Basic CANARY" -H "X-Api-Key: CANARY" plain',
  "postgres://app:CAN/ARY@CANARY@plain:5432/shop",
  "redis://:CANARY@plain",
  "https://CANARY@plain/1",
  "https://plain/?a=1&access_token=CANARY&b=2",
  "jdbc:mysql://plain/shop?user=app&password=CANARY",
  "Server=plain;Password=CANARY CANARY;Database=shop",
  "AccountKey=CANARY==;EndpointSuffix=plain",
  "host=plain password=CANARY dbname=shop",
  "app:CANARY@tcp(plain:3306)/shop",
  `plain\n${PEM("RSA PRIVATE KEY")}`,
  `plain\n${PEM("OPENSSH PRIVATE KEY").slice(0, 45)}`,
])("masks %j", (text) => {
  const masked = maskText(text);
  expect(masked).not.toMatch(/CAN|ARY|1234/);
  expect(masked).toContain("plain");
  expect(maskText(masked)).toBe(masked);
});

test.for([
  "secretName: db\ntopologyKey: zone\nautomountServiceAccountToken: false\ntoken_ttl: 1h\npassword_file: /run/db",
  "secretKeyRef:\n  name: db\n  key: password\ntolerations:\n  - key: gpu\n    effect: NoSchedule",
  "auth:\n  enabled: true\n  realm: shop\nimagePullSecrets:\n  - name: registry",
  "password: ${DB_PASSWORD}\ntoken: ''\nmax_tokens: 4096",
  "--password=$(DB_PASSWORD) --token-file /run/token --enable-auth --port 80",
  "registry.example.com/auth:1.2",
  "vault-token:8200",
  "http://auth:8080/users/@me",
  "ssh://git@example.com/shop postgres://app@db/shop",
  "proxy_pass http://backend;",
  "Token expired",
  "privateKey:\n  algorithm: RSA\n  encoding: PKCS8\n  size: 2048\n  rotationPolicy: Always",
  'Secret "db" is invalid: secrets "db" not found',
  PEM("CERTIFICATE"),
])("leaves %j", (text) => {
  expect(maskText(text)).toBe(text);
});

// With a pattern that is not linear, a text of this size would take hours.
test.for([
  ...["a", "A", " ", "\n", "\\", "://a:", "https://a", "password", "password ", "password:\n", 'password="\\'],
  ...['password=\\"', "password=[", "--token ", "<password>", "<password ", "<password><![CDATA[", "mysql ", "eyJ-"],
  ...["name: token\n", "-----BEGIN PRIVATE KEY----- ", "a:", "token: a\n ", "password:\n a: b\n"],
])("gets through a megabyte of %j", { timeout: 60_000 }, (unit) => {
  for (const lead of ["", "password: ", 'token="', "-----BEGIN PRIVATE KEY-----x"]) {
    const text = `${lead}${unit.repeat(1e6 / unit.length)}\nx://a:CANARY@b`;
    expect(maskText(text)).not.toContain("CANARY");
  }
});
