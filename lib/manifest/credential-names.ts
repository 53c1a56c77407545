import { remembering } from "./remembering";

const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/));

/** Kinds of key that are credentials. Each counts as one word with its `key`, so that `API_KEY_STRIPE` tells. */
const KINDS_OF_KEY = "api|access|secret|private|master|license|account|auth|encryption|signing|shared";
const KEY_IN_TWO_WORDS = new RegExp(`\\b(${KINDS_OF_KEY}) (keys?)\\b`, "g");
/** Names by which well-known programs take a credential, though their words do not say so. */
const SYNONYMS = /\b(?:secure json data|basic auth (?:users|user info)|auth pass|honeycomb team)$/;
/** These tell wherever they stand in a name, also at the end of a longer word, as in `PGPASSWORD`. */
const STRONG = new RegExp(
  `(?:passwor?d|passwd|passphrase|passcode|secret|token|credential|(?:${KINDS_OF_KEY})key|` +
    "(?:require|db|pg|key|store|root|admin|user|bind)(?:pass|pw|pwd)|masterauth|^pwd|^cred)s?$",
);
/** These tell only at the end of a name: `KEY_PREFIX` and `AUTH_REALM` are settings. */
const WEAK = wordSet(
  "key keys pass pw auth authorization bearer jwt psk salt pepper pin sig signature cookie pat sas hmac passin passout",
);
/** A weak word tells at the end of a longer one too, as in `sshkey`, unless that is a word of its own. */
const RUN_TOGETHER = /^(\w{2,})(keys?|pass|pwd?)$/;
const OWN_WORD = /(?:(?:val|mon|don|tur|hot|turn|new|missing|pub|public)keys?|(?:by|com|over|ask)pass|oldpwd)$/;
/** Words that leave the end of a name where it was, as in `client-key-data`. */
const FILLERS = wordSet("value data b base encoded hash hex pem plain raw string text txt old new prod production dev");

/** After a telling word, these say that the value is about a credential, as in `secretName` and `token_ttl`. */
const ABOUT = wordSet(`name names namespace ref refs reference selector kind type version group class store provider
  file files filename path dir directory mount volume url uri endpoint host port address server region arn id issuer
  audience audiences scope scopes header field env var label labels annotation annotations prefix template engine
  ttl timeout expiry expiration expires lifetime lifespan validity duration interval period age seconds minutes hours
  days length size count limit min max enabled required optional mode policy method strategy format algorithm encoder
  encoding encryption rotation description pattern user username login email role items
  yaml yml json xml ini conf config cfg toml properties sh py js lua sql html`);
/** Just before a telling word, these say the same, as in `imagePullSecrets` and `max_tokens`. */
const QUALIFIERS = wordSet("existing pull tls-secret checksum max min num");
/** These say so only of a weak word: `CACHE_KEY` is a setting, and `CACHE_TOKEN` is not. */
const WEAK_QUALIFIERS = wordSet(`proxy fastcgi uwsgi grpc public pub topology label annotation selector taint partition
  sort routing cache foreign map group row object idempotency username time level name caller message stacktrace`);

const PLAIN_WORDS = wordSet("true false yes no on off none null nil enabled disabled required optional basic");
/** `$(NAME)`, `${NAME}`, `$NAME`, `{{ .name }}` or a mask. */
const STANDS_FOR_ANOTHER = /^(?:\$\(\w+\)|\$\{[\w.]+\}|\$[A-Z][A-Z_]*|\{\{[^{}"']*\}\}|<masked(?:, changed)?>)$/;

const FILE_PATH = /^(?:\/[a-z._-]+){2,}$/;

/** Parents under which `key` names an entry of something else. */
const POINTS = /(?:refs?|selectors?|tolerations|taints|expressions|fields|items)$/i;
const MOST_REMEMBERED = 5000;
const LONGEST_NAME = 300;

type Telling = "strong" | "weak" | null;

function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
}

const tellingOfShort = remembering(MOST_REMEMBERED, (name): { telling: Telling } => {
  // An annotation's prefix is a domain, which says whose it is and not what it holds.
  const spaced = wordsOf(name.replace(/^[^/.]*\.[^/]*\//, "")).join(" ");
  const words = spaced.replace(SYNONYMS, "credentials").replace(KEY_IN_TWO_WORDS, "$1$2").split(" ");
  while (words.length > 1 && FILLERS.has(words.at(-1) ?? "")) words.pop();
  const last = words.pop() ?? "";
  words.push(...(STRONG.test(last) || OWN_WORD.test(last) ? last : last.replace(RUN_TOGETHER, "$1 $2")).split(" "));
  const at = words.findLastIndex((word, index) => STRONG.test(word) || (index === words.length - 1 && WEAK.has(word)));
  const [before = "", word] = [words[at - 1], words[at]];
  if (word === undefined || words[0] === "existing") return { telling: null };
  const isStrong = STRONG.test(word);
  const isQualified =
    (!word.includes("passw") && (QUALIFIERS.has(before) || QUALIFIERS.has(`${before}-${word}`))) ||
    (!isStrong && WEAK_QUALIFIERS.has(before));
  // Vault's `secret_id` is the credential itself.
  const isAbout = words.slice(at + 1).some((later) => ABOUT.has(later) && `${word}-${later}` !== "secret-id");
  return { telling: isQualified || isAbout ? null : isStrong ? "strong" : "weak" };
});

/** Whether a name says that its value is a credential. What is `strong` says so of the values inside it too. */
export function tellingOf(name: string): Telling {
  return tellingOfShort(name.slice(-LONGEST_NAME)).telling;
}

/** Whether the value of `name`, inside `parent`, is a credential. `hasSibling` knows the names beside it. */
export function namesCredential(name: string, parent: string, hasSibling: (name: string) => boolean): boolean {
  if (name === "key") {
    // `password: {name, key}` points into a Secret, while `apiKeys: [{name, key}]` holds the keys themselves.
    const mayPoint = tellingOf(parent) === "strong" && !/(?:keys?|tokens)$/i.test(parent);
    const isEntryOfNamed = hasSibling("name") && (mayPoint || /configmap|username/i.test(parent));
    return !(POINTS.test(parent) || isEntryOfNamed || ["operator", "effect", "value", "values"].some(hasSibling));
  }
  if (tellingOf(name === "value" ? parent : name) !== null) return true;
  return tellingOf(parent) === "strong" && !ABOUT.has(wordsOf(name.slice(-LONGEST_NAME)).at(-1) ?? "");
}

/** Whether an argument, such as `--token`, is followed by a credential. */
export function flagsCredential(argument: string): boolean {
  return /^--?\w[\w.-]*$/.test(argument) && !argument.startsWith("--no-") && tellingOf(argument) !== null;
}

/** False for a switch, for a file's path, for what only stands for a value, and for a quota such as `secrets: 10`. */
export function mayBeCredential(name: string, value: string): boolean {
  const text = value.trim();
  if (text === "" || STANDS_FOR_ANOTHER.test(text) || FILE_PATH.test(text) || PLAIN_WORDS.has(text.toLowerCase()))
    return false;
  return !(/(?:secrets|tokens|keys)$/i.test(name) && /^\d{1,5}$/.test(text));
}
