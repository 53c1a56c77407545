import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  createSecretKey,
  hash,
  hkdfSync,
  randomBytes,
  timingSafeEqual,
  type KeyObject,
} from "node:crypto";
import { parseJson, printJson } from "../manifest/json-text";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const NONCES_A_DRAW = 256;
const TAG_BYTES = 16;

/** Encrypts and hashes whatever may hold a Secret value, so that the database alone reveals none and confirms no guess. */
export class Vault {
  /** For `digestOf`. */
  readonly digestKey: KeyObject;
  readonly #sealingKey: KeyObject;
  readonly #hashingKey: KeyObject;
  #unusedRandom = Buffer.alloc(0);

  constructor(secretKey: string) {
    const derive = (purpose: string): KeyObject =>
      createSecretKey(Buffer.from(hkdfSync("sha256", secretKey, "driftgate", purpose, 32)));
    this.digestKey = derive("digest");
    this.#sealingKey = derive("seal");
    this.#hashingKey = derive("hash");
  }

  hash(text: string): string {
    return createHmac("sha256", this.#hashingKey).update(text).digest("base64url");
  }

  seal(value: object): string {
    return this.sealBytes(printJson(value)).toString("base64");
  }

  sealBytes(bytes: Buffer | string): Buffer {
    const nonce = this.#nextNonce();
    const cipher = createCipheriv(CIPHER, this.#sealingKey, nonce);
    const body = [cipher.update(bytes), cipher.final()];
    return Buffer.concat([nonce, cipher.getAuthTag(), ...body]);
  }

  /** A draw of random bytes costs as much as sealing, whatever its size. */
  #nextNonce(): Buffer {
    if (this.#unusedRandom.length === 0) this.#unusedRandom = randomBytes(NONCE_BYTES * NONCES_A_DRAW);
    const nonce = this.#unusedRandom.subarray(0, NONCE_BYTES);
    this.#unusedRandom = this.#unusedRandom.subarray(NONCE_BYTES);
    return nonce;
  }

  /** Throws if the text was altered, or sealed under another key. */
  unseal(sealed: string): unknown {
    return parseJson(this.unsealBytes(Buffer.from(sealed, "base64")).toString());
  }

  unsealBytes(bytes: Buffer): Buffer {
    const decipher = createDecipheriv(CIPHER, this.#sealingKey, bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    const body = [decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()];
    return Buffer.concat(body);
  }
}

export function randomSecret(): string {
  return randomBytes(32).toString("base64url");
}

/** For a `randomSecret`, whose 256 bits need no salt or key. */
export function hashOf(secret: string): string {
  return hash("sha256", secret);
}

/** The time that it takes says nothing of either. */
export function isSameSecret(a: string, b: string): boolean {
  return timingSafeEqual(hash("sha256", a, "buffer"), hash("sha256", b, "buffer"));
}
