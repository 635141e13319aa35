// The cryptography, from bytes to bytes. All of it is WebCrypto's, but for Argon2id.

import "../vendor/hash-wasm/argon2.umd.min.js"; // defines `hashwasm`
import { concat, fromHex } from "./bytes.js";

// WebCrypto takes a private key only as PKCS #8, which for X25519 is this and the key's 32 bytes.
const PKCS8_HEADER = fromHex("302e020100300506032b656e04220420");

async function asBytes(pending) {
  return new Uint8Array(await pending);
}

function rawKey(bytes, algorithm, use) {
  return crypto.subtle.importKey("raw", bytes, algorithm, false, [use]);
}

export function sha256(data) {
  return asBytes(crypto.subtle.digest("SHA-256", data));
}

export async function hmac(secret, data) {
  const key = await rawKey(secret, { name: "HMAC", hash: "SHA-256" }, "sign");
  return asBytes(crypto.subtle.sign("HMAC", key, data));
}

export async function hkdf(secret, info, size) {
  const key = await rawKey(secret, "HKDF", "deriveBits");
  const algorithm = { name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info };
  return asBytes(crypto.subtle.deriveBits(algorithm, key, 8 * size));
}

/** Encrypts and decrypts alike. */
export async function aesCtr(secret, counter, data) {
  const key = await rawKey(secret, "AES-CTR", "encrypt");
  return asBytes(crypto.subtle.encrypt({ name: "AES-CTR", counter, length: 64 }, key, data));
}

export async function aesGcmEncrypt(secret, nonce, data) {
  const key = await rawKey(secret, "AES-GCM", "encrypt");
  return asBytes(crypto.subtle.encrypt({ name: "AES-GCM", iv: nonce }, key, data));
}

/** Null under a wrong key. */
export async function aesGcmDecrypt(secret, nonce, data) {
  const key = await rawKey(secret, "AES-GCM", "decrypt");
  return asBytes(crypto.subtle.decrypt({ name: "AES-GCM", iv: nonce }, key, data)).catch(() => null);
}

/** Null for a point of low order, which WebCrypto refuses. */
export async function x25519(privateBytes, point) {
  const wrapped = concat(PKCS8_HEADER, privateBytes);
  const mine = await crypto.subtle.importKey("pkcs8", wrapped, "X25519", false, ["deriveBits"]);
  try {
    const theirs = await crypto.subtle.importKey("raw", point, "X25519", true, []);
    return await asBytes(crypto.subtle.deriveBits({ name: "X25519", public: theirs }, mine, 256));
  } catch {
    return null;
  }
}

/** At the price that stego/formats/argon2id.py sets. */
export function argon2id(password, salt, size) {
  const price = { iterations: 3, memorySize: 64 * 1024, parallelism: 4 };
  return hashwasm.argon2id({ password, salt, hashLength: size, outputType: "binary", ...price });
}
