// OpenSSL's libcrypto, on which the leaves of ciphers and digests stand. The VM is not linked with it.
#pragma once

#define OPENSSL_SUPPRESS_DEPRECATED // Only the old interface to digests lets the caller keep their state.
#include <openssl/evp.h>
#include <openssl/md5.h>
#include <openssl/modes.h>
#include <openssl/sha.h>
#include <stdbool.h>

// clang-format off
#define LIBCRYPTO_FUNCTIONS(EACH) \
  EACH(EVP_CIPHER_fetch) EACH(EVP_CIPHER_CTX_new) EACH(EVP_CIPHER_CTX_free) EACH(EVP_CIPHER_CTX_set_padding) \
  EACH(EVP_CipherInit_ex) EACH(EVP_CipherUpdate) EACH(OSSL_LIB_CTX_new) EACH(CRYPTO_memcmp) \
  EACH(CRYPTO_gcm128_new) EACH(CRYPTO_gcm128_init) EACH(CRYPTO_gcm128_aad) EACH(CRYPTO_gcm128_release) \
  EACH(MD5_Update) EACH(SHA1_Update) EACH(SHA256_Update) EACH(SHA512_Update)
// clang-format on

typedef struct {
#define FUNCTION_POINTER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses): a name to declare.
  LIBCRYPTO_FUNCTIONS(FUNCTION_POINTER)
} Libcrypto;

extern Libcrypto libcrypto;

// Whether the functions can be called. It loads them once Java has been left to do about as much work as that takes, so
// a program that hashes a few bytes pays nothing. Without the library the answer stays no.
bool libcrypto_is_ready(size_t work_bytes);
