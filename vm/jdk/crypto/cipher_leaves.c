// Leaves of AES in its modes, of GHASH and of ChaCha20.
//
// All state stays in the JDK's objects, so Java and the leaves can take turns at any call. A thread has one context of
// libcrypto's for each mode, which is given the key again only when that differs from the last.
#include "vm/jdk/crypto/libcrypto.h"
#include "vm/jdk/leaves/leaf_support.h"

#include <endian.h>

enum { BLOCK_BYTES = 16, MAX_KEY_BYTES = 32, KEY_SIZES = 3 };

typedef enum { ECB, CBC, CTR, CHACHA, MODE_COUNT } Mode;

typedef struct {
  const uint8_t *bytes;
  int32_t length;
  bool encrypts;
} Key;

typedef struct {
  struct {
    EVP_CIPHER_CTX *context;
    uint8_t key[MAX_KEY_BYTES];
    int32_t key_length; // 0 while the context has none.
    bool encrypts;
  } modes[MODE_COUNT];
  GCM128_CONTEXT *ghash;
} Contexts;

static EVP_CIPHER *ciphers[MODE_COUNT][KEY_SIZES];
static pthread_key_t contexts_key;
static bool has_key, has_ghash;

static void free_contexts(void *own) {
  Contexts *contexts = own;
  for (Mode mode = 0; mode < MODE_COUNT; mode++)
    libcrypto.EVP_CIPHER_CTX_free(contexts->modes[mode].context);
  libcrypto.CRYPTO_gcm128_release(contexts->ghash);
  explicit_bzero(contexts, sizeof *contexts);
  free(contexts);
}

// ---- GHASH

// libcrypto gets the hash key by enciphering zeros, so it is given a "cipher" that answers with that key.
static void give_subkey(const uint8_t *, uint8_t out[BLOCK_BYTES], const void *subkey) {
  memcpy(out, subkey, BLOCK_BYTES);
}

// The context is opaque, but libcrypto's assembly code fixes the place of the running hash, and `prepare` tests that.
static void ghash(GCM128_CONTEXT *context, uint64_t state[2], const uint64_t subkey[2], const uint8_t *data,
                  size_t size_bytes) {
  enum { HASH_WORD = 8 };
  uint64_t *hash = (uint64_t *)context + HASH_WORD;
  libcrypto.CRYPTO_gcm128_init(context, (uint64_t[]){htobe64(subkey[0]), htobe64(subkey[1])}, give_subkey);
  for (int i = 0; i < 2; i++)
    hash[i] = htobe64(state[i]);
  libcrypto.CRYPTO_gcm128_aad(context, data, size_bytes);
  for (int i = 0; i < 2; i++)
    state[i] = be64toh(hash[i]);
}

// A library context of our own is not subject to the machine's openssl.cnf, which Java's providers are not either.
static void prepare(void) {
  static const char *const names[] = {"ECB", "CBC", "CTR"};
  OSSL_LIB_CTX *library = libcrypto.OSSL_LIB_CTX_new();
  for (Mode mode = 0; mode < CHACHA; mode++)
    for (int size = 0; size < KEY_SIZES; size++) {
      AUTO_FREE char *name = memory_format("AES-%d-%s", 128 + 64 * size, names[mode]);
      ciphers[mode][size] = libcrypto.EVP_CIPHER_fetch(library, name, NULL);
    }
  ciphers[CHACHA][KEY_SIZES - 1] = libcrypto.EVP_CIPHER_fetch(library, "ChaCha20", NULL);
  has_key = pthread_key_create(&contexts_key, free_contexts) == 0;

  // The state times the key, when the state is the field's 1.
  uint64_t state[] = {(uint64_t)1 << 63, 0}, subkey[] = {3, 5};
  GCM128_CONTEXT *context = libcrypto.CRYPTO_gcm128_new(subkey, give_subkey);
  if (context)
    ghash(context, state, subkey, (uint8_t[BLOCK_BYTES]){0}, BLOCK_BYTES);
  has_ghash = memcmp(state, subkey, sizeof state) == 0;
  libcrypto.CRYPTO_gcm128_release(context);
}

// NULL if the work is left to Java.
static Contexts *own_contexts(size_t work_bytes) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (!libcrypto_is_ready(work_bytes) || pthread_once(&once, prepare) != 0 || !has_key)
    return NULL;
  if (!pthread_getspecific(contexts_key))
    pthread_setspecific(contexts_key, memory_allocate(1, sizeof(Contexts)));
  return pthread_getspecific(contexts_key);
}

// processBlocks(byte[] data, int offset, int blocks, long[] state, long[] subkey)
LEAF(ghash_blocks) {
  int64_t size_bytes = (int64_t)arguments[2].i * BLOCK_BYTES;
  TRY(array_has_range(arguments[0].ref, arguments[1].i, size_bytes) && array_has_range(arguments[3].ref, 0, 2) &&
      array_has_range(arguments[4].ref, 0, 2));
  Contexts *own = own_contexts((size_t)size_bytes);
  TRY(own && has_ghash);
  TRY(own->ghash || (own->ghash = libcrypto.CRYPTO_gcm128_new((uint8_t[BLOCK_BYTES]){0}, give_subkey)));
  ghash(own->ghash, gc_array_elements(arguments[3].ref), gc_array_elements(arguments[4].ref),
        array_bytes(arguments[0].ref) + arguments[1].i, (size_t)size_bytes);
  return true;
}

// ---- Ciphers

typedef struct {
  const uint8_t *in;
  uint8_t *out;
  int32_t length;
} Transfer;

// libcrypto can work in place, but not on ranges that overlap otherwise.
static bool read_transfer(GcRef in, int32_t in_start, int32_t length, GcRef out, int32_t out_start,
                          Transfer *transfer) {
  TRY(length > 0 && array_has_range(in, in_start, length) && array_has_range(out, out_start, length));
  *transfer = (Transfer){array_bytes(in) + in_start, array_bytes(out) + out_start, length};
  return in != out || in_start == out_start || abs(in_start - out_start) >= length;
}

// Of a method whose arguments are (byte[] in, int start, int length, byte[] out, int start).
static bool read_arguments(const Slot *arguments, Transfer *transfer) {
  return read_transfer(arguments[1].ref, arguments[2].i, arguments[3].i, arguments[4].ref, arguments[5].i, transfer);
}

// Returns the context, ready for a message, or NULL.
static EVP_CIPHER_CTX *start(Mode mode, Key key, const uint8_t *iv, int32_t work_bytes) {
  Contexts *contexts = own_contexts((size_t)work_bytes);
  const EVP_CIPHER *cipher = contexts ? ciphers[mode][key.length / 8 - 2] : NULL;
  __auto_type own = cipher ? &contexts->modes[mode] : NULL;
  if (!own || !(own->context || (own->context = libcrypto.EVP_CIPHER_CTX_new())))
    return NULL;
  bool same_kind = own->key_length == key.length && own->encrypts == key.encrypts;
  bool same_key = same_kind && libcrypto.CRYPTO_memcmp(own->key, key.bytes, (size_t)key.length) == 0;
  own->key_length = 0;
  if ((iv || !same_key) && !libcrypto.EVP_CipherInit_ex(own->context, same_kind ? NULL : cipher, NULL,
                                                        same_key ? NULL : key.bytes, iv, key.encrypts))
    return NULL;
  if (!same_kind)
    libcrypto.EVP_CIPHER_CTX_set_padding(own->context, false);
  memcpy(own->key, key.bytes, (size_t)key.length);
  own->key_length = key.length;
  own->encrypts = key.encrypts;
  return own->context;
}

static void run(EVP_CIPHER_CTX *context, Transfer transfer) {
  int written = 0;
  libcrypto.EVP_CipherUpdate(context, transfer.out, &written, transfer.in, transfer.length);
  CHECK(written == transfer.length, "libcrypto has failed");
}

static GcRef reference_at(GcRef object, JdkField field) { return field_get_reference((Handle){&object}, field); }

// NULL unless the field holds an array of so many bytes.
static uint8_t *bytes_at(GcRef object, JdkField field, int32_t length) {
  GcRef array = reference_at(object, field);
  return array != GC_NULL && gc_array_length(array) == length ? array_bytes(array) : NULL;
}

static EVP_CIPHER_CTX *start_aes(Mode mode, GcRef aes, bool encrypts, const uint8_t *iv, int32_t work_bytes) {
  GcRef key = object_is_a(aes, JDK_AES) ? reference_at(aes, JDK_AES_KEY) : GC_NULL;
  int32_t length = key == GC_NULL ? 0 : gc_array_length(key);
  return length == 16 || length == 24 || length == 32
             ? start(mode, (Key){array_bytes(key), length, encrypts}, iv, work_bytes)
             : NULL;
}

static bool one_block(const Slot *arguments, bool encrypts) {
  Transfer block;
  TRY(read_transfer(arguments[1].ref, arguments[2].i, BLOCK_BYTES, arguments[3].ref, arguments[4].i, &block));
  EVP_CIPHER_CTX *context = start_aes(ECB, arguments[0].ref, encrypts, NULL, BLOCK_BYTES);
  TRY(context);
  run(context, block);
  return true;
}

// CBC goes on from the last block of ciphertext.
static bool many_blocks(const Slot *arguments, Mode mode, bool encrypts, Slot *result) {
  Transfer blocks;
  uint8_t *chain = mode == CBC ? bytes_at(arguments[0].ref, JDK_CBC_CHAIN, BLOCK_BYTES) : NULL;
  TRY(read_arguments(arguments, &blocks) && blocks.length % BLOCK_BYTES == 0 && (chain || mode == ECB));
  EVP_CIPHER_CTX *context =
      start_aes(mode, reference_at(arguments[0].ref, JDK_MODE_CIPHER), encrypts, chain, blocks.length);
  TRY(context);
  if (chain && !encrypts)
    memcpy(chain, blocks.in + blocks.length - BLOCK_BYTES, BLOCK_BYTES);
  run(context, blocks);
  if (chain && encrypts)
    memcpy(chain, blocks.out + blocks.length - BLOCK_BYTES, BLOCK_BYTES);
  result->i = blocks.length;
  return true;
}

LEAF(encrypt_block) { return one_block(arguments, true); }
LEAF(decrypt_block) { return one_block(arguments, false); }
LEAF(encrypt_ecb) { return many_blocks(arguments, ECB, true, result); }
LEAF(decrypt_ecb) { return many_blocks(arguments, ECB, false, result); }
LEAF(encrypt_cbc) { return many_blocks(arguments, CBC, true, result); }
LEAF(decrypt_cbc) { return many_blocks(arguments, CBC, false, result); }

// ---- Stream ciphers. Java keeps the key stream of the last block, and how much of it is used.

typedef struct {
  uint8_t *bytes;
  int32_t used, end, block_bytes;
} KeyStream;

static void use_key_stream(KeyStream *stream, Transfer *transfer) {
  for (; transfer->length > 0 && stream->used < stream->end; transfer->length--)
    *transfer->out++ = *transfer->in++ ^ stream->bytes[stream->used++];
}

// Returns how many more blocks it has made.
static uint32_t run_stream(EVP_CIPHER_CTX *context, KeyStream *stream, Transfer transfer) {
  use_key_stream(stream, &transfer);
  int32_t rest = transfer.length % stream->block_bytes, whole = transfer.length - rest;
  run(context, (Transfer){transfer.in, transfer.out, whole});
  if (rest > 0) {
    run(context, (Transfer){memset(stream->bytes, 0, (size_t)stream->block_bytes), stream->bytes, stream->block_bytes});
    *stream = (KeyStream){stream->bytes, 0, stream->block_bytes, stream->block_bytes};
    use_key_stream(stream, &(Transfer){transfer.in + whole, transfer.out + whole, rest});
  }
  return (uint32_t)(whole / stream->block_bytes + (rest > 0));
}

LEAF(counter_mode) {
  GcRef self = arguments[0].ref;
  Transfer transfer;
  uint8_t *counter = bytes_at(self, JDK_CTR_COUNTER, BLOCK_BYTES);
  KeyStream stream = {bytes_at(self, JDK_CTR_STREAM, BLOCK_BYTES), field_get_int((Handle){&self}, JDK_CTR_USED),
                      BLOCK_BYTES, BLOCK_BYTES};
  TRY(read_arguments(arguments, &transfer) && counter && stream.bytes && stream.used >= 0);
  EVP_CIPHER_CTX *context = start_aes(CTR, reference_at(self, JDK_MODE_CIPHER), true, counter, transfer.length);
  TRY(context);
  uint32_t carry = run_stream(context, &stream, transfer);
  for (int i = BLOCK_BYTES; i-- > 0; carry >>= 8)
    counter[i] = (uint8_t)(carry += counter[i]);
  field_set_int((Handle){&self}, JDK_CTR_USED, stream.used);
  result->i = transfer.length;
  return true;
}

// The state has the key in words 4 to 11, and then the counter and the nonce. Java deals with a counter that runs out.
LEAF(chacha) {
  enum { STATE_WORDS = 16, STREAM_BYTES = 64, KEY_WORD = 4, COUNTER_WORD = 12 };
  Handle self = {(GcRef *)&arguments[0].ref};
  Transfer transfer;
  GcRef state = field_get_reference(self, JDK_CHACHA_STATE), bytes = field_get_reference(self, JDK_CHACHA_STREAM);
  int32_t end = jdk_has_field(JDK_CHACHA_STREAM_END) ? field_get_int(self, JDK_CHACHA_STREAM_END) : STREAM_BYTES;
  TRY(read_arguments(arguments, &transfer) && array_has_range(state, 0, STATE_WORDS) &&
      array_has_range(bytes, 0, STREAM_BYTES) && array_has_range(bytes, 0, end));
  KeyStream stream = {array_bytes(bytes), field_get_int(self, JDK_CHACHA_USED), end, STREAM_BYTES};
  int64_t counter = field_get_long(self, JDK_CHACHA_COUNTER), last = counter + transfer.length / STREAM_BYTES + 1;
  TRY(stream.used >= 0 && counter >= 0 && last < UINT32_MAX && last < field_get_long(self, JDK_CHACHA_LAST_COUNTER));
  const uint32_t *words = gc_array_elements(state);
  uint32_t iv[] = {(uint32_t)counter, words[COUNTER_WORD + 1], words[COUNTER_WORD + 2], words[COUNTER_WORD + 3]};
  EVP_CIPHER_CTX *context = start(CHACHA, (Key){(const uint8_t *)&words[KEY_WORD], MAX_KEY_BYTES, true},
                                  (const uint8_t *)iv, transfer.length);
  TRY(context);
  field_set_long(self, JDK_CHACHA_COUNTER, counter + run_stream(context, &stream, transfer));
  field_set_int(self, JDK_CHACHA_USED, stream.used);
  if (jdk_has_field(JDK_CHACHA_STREAM_END))
    field_set_int(self, JDK_CHACHA_STREAM_END, stream.end);
  return true;
}

#define PROVIDER "com/sun/crypto/provider/"
#define BULK "([BII[BI)I"
LEAVES(aes, RELEASES(17, 25), PROVIDER "AESCrypt", {"implEncryptBlock", "([BI[BI)V", encrypt_block},
       {"implDecryptBlock", "([BI[BI)V", decrypt_block});
LEAVES(ecb, RELEASES(17, 25), PROVIDER "ElectronicCodeBook", {"implECBEncrypt", BULK, encrypt_ecb},
       {"implECBDecrypt", BULK, decrypt_ecb});
LEAVES(cbc, RELEASES(17, 25), PROVIDER "CipherBlockChaining", {"implEncrypt", BULK, encrypt_cbc},
       {"implDecrypt", BULK, decrypt_cbc});
LEAVES(ctr, RELEASES(17, 25), PROVIDER "CounterMode", {"implCrypt", BULK, counter_mode});
LEAVES(ghash, RELEASES(17, 25), PROVIDER "GHASH", {"processBlocks", "([BII[J[J)V", ghash_blocks});
LEAVES(chacha, RELEASES(17, 25), PROVIDER "ChaCha20Cipher", {"chaCha20Transform", "([BII[BI)V", chacha});
