// Strangers' text passes through these, so the time must be linear. Each pattern is bounded, or consumes what it scans.
// In each, the first group that takes part is the credential.

const ISSUED =
  "gh[opsur]_|github_pat_|gl(?:pat|rt|dt|ptt)-|glsa_|xox[abeprs]-|xapp-|[rs]k_(?:live|test)_|whsec_|AGE-SECRET-KEY-|" +
  "sk-(?:proj|ant)-|AIza|hv[sb]\\.|SG\\.[\\w-]{16,32}\\.|dckr_pat_|dop_v1_|tskey-";
const WEBHOOKS =
  "hooks\\.slack\\.com/(?:services|workflows|triggers)/|discord(?:app)?\\.com/api/webhooks/|" +
  "\\.office\\.com/webhook(?:b2)?/|api\\.telegram\\.org/bot";

/** Credentials that are known by their form. */
export const FORMS = Object.entries({
  "private key":
    /-----BEGIN (?:[A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?|OpenVPN Static key V1)-----\s*([^]*?)(?:\s{0,80}-----END |$)/dg,
  "URL password": /:\\?\/\\?\/[^\s/:"]{0,256}:(?!\d{1,5}[/,?])((?:(?!:\/\/)[^\s"]){1,2048})@/dg,
  "escaped URL password": /%3A%2F%2F[\w.-]{0,64}%3A((?:(?!%2F)[\w.~%-]){1,256})%40/dgi,
  "URL token": /(?:https?|nats|rediss?):\/\/([\w.~%-]{1,2048})(?::(?:x-oauth-basic)?)?@/dg,
  "URL code": /[?&]code=([\w%+/=-]{30,})/dg,
  "Go DSN": /(?<![^\s"'=])[\w.-]{1,64}:(\S{1,256})@(?:tcp|unix)\(/dg,
  "bare address": /(?<![^\s"'=,])[\w.-]{1,64}:([^\s"'/]{1,256})@(?!sha\d)(?:[(/]|[\w.-]{1,256}:\d)/dg,
  "Oracle DSN": /(?:jdbc:oracle:\w{1,8}:|\bsqlplus (?:-\w )?)\w{1,64}\/([^\s@]{1,256})@/dg,
  "HTTP bearer": /\b(?:Bearer |(?:bearer|Basic) (?![A-Z]?[a-z]{1,30}\b))([\w.~+/=-]{8,})/dg,
  "HTTP scheme":
    /\b(?:authorization[:=] ?|header {1,9}authorization {1,9})(?:basic|bearer|token|apikey|splunk) ([^\s"',]+)/dgi,
  SQL: /\b(?:identified (?:with \w{1,40} )?by|password) '([^'\n]{1,256})'/dgi,
  "Oracle SQL": /\bIDENTIFIED BY (?:"([^"\n]{1,256})"|(?!PASSWORD )(\w{1,256}))/dg,
  netrc: /\blogin \S{1,256}\s{1,80}password (\S+)/dg,
  HAProxy: /\b(?:stats auth [^\s:]{1,64}:|insecure-password )(\S+)/dg,
  Redis: /\b(?:sentinel auth-pass \S{1,64} |user \S{1,64} on (?:\S{1,64} ){0,9}>)(\S+)/dg,
  JAAS: /\buser_\w{1,64}="([^"\n]{1,256})"(?=\s{0,80}(?:;|user_))/dg,
  Erlang: /\{\w{0,30}pass(?:word)?, {0,9}(?:<<)?"([^"\n]{1,256})"/dg,
  webhook: new RegExp(`(?:${WEBHOOKS})([\\w/@:-]+)|/hooks/([A-Za-z\\d]{24,})`, "dg"),
  hash: /((?:\$(?:2[aby]|apr1|argon2id?|[156y]|pbkdf2[\w-]{0,9})\$|\{S?SHA\d{0,3}\}|SCRAM-SHA-256\$\d{1,9}:)[\w$./+=,:]{16,}|\bmd5[\da-f]{32}\b)/dg,
  issued: new RegExp(`(?<![\\w-])((?:${ISSUED})[\\w-]{16,}|(?:npm|hf)_[A-Za-z\\d]{30,})`, "dg"),
  PagerDuty: /\brouting_key["']?[:=] ?["']?([a-z\d]{32})\b/dgi,
  JWT: /(?<![\w-])(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)/dg,
});

/** What parts two arguments, in a shell or in a list. */
const THEN = `["']?,?\\s{1,80}(?:\\\\\\s{1,80})?`;
const ARGUMENT = `(?:"([^"\\n]{1,999})|'([^'\\n]{1,999})|([^\\s"']+))`;
const SAME_COMMAND = `(?:[^\\n|;&]|(?<=\\\\)\\n){0,200}?`;

/** Programs, and the flag by which each takes a password. */
const PASSWORD_FLAGS: [programs: string, flag: string][] = [
  ["(?:mysql|mariadb)[\\w-]{0,12}", "-p"],
  ["(?:redis|valkey|keydb)-cli", `-a${THEN}`],
  ["mongo(?:sh|dump|restore|import|export)?|login", `-p${THEN}`],
  ["sqlcmd|bcp|mosquitto_[ps]ub", `-P${THEN}`],
  ["ldap(?:search|add|modify|delete|whoami)", `-w${THEN}`],
];

/** The same for a command's arguments, which a manifest may give as a list. */
export const COMMAND_FORMS = Object.entries({
  "HTTP user":
    /(?<![^\s"'])(?:-[a-zA-Z]{0,3}u[ =]?|--(?:proxy-)?user[ =])["']?(?!\d{1,9}:\d{1,9}(?![^\s"']))\w[\w.@-]{0,63}:(?!\/\/)([^\s"']+)/dg,
  "password flag": new RegExp(
    `\\b(?:${PASSWORD_FLAGS.map(([programs, flag]) => `(?:${programs})["']?,? ${SAME_COMMAND}(?<=[\\s"'])${flag}`).join("|")})${ARGUMENT}`,
    "dg",
  ),
  "password argument": new RegExp(
    `\\b(?:sshpass -p ?|vault login (?![-\\w]{0,30}=|-)|rabbitmqctl (?:add_user|change_password) \\S{1,64} |` +
      `htpasswd -[a-zA-Z]{0,4}b[a-zA-Z]{0,4} \\S{1,256} \\S{1,64} (?![|>&;])|mc alias set (?:\\S{1,256} ){3})${ARGUMENT}`,
    "dg",
  ),
  "piped password": new RegExp(
    `\\becho (?:-n )?(?:"([^"\\n]{1,256})"|'([^'\\n]{1,256})'|([^\\s"']{1,256})) ?\\| ?(?:chpasswd|${SAME_COMMAND}--password-stdin)`,
    "dg",
  ),
});
