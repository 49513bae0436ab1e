// Leaves of MD5, SHA-1, SHA-2 and SHA-3. The JDK does the buffering and the padding, and these compress whole blocks.
#include "vm/jdk/crypto/libcrypto.h"
#include "vm/jdk/leaves/leaf_support.h"

#include <dlfcn.h>

// Each of libcrypto's contexts starts with the words of the state, and with nothing buffered it only compresses.
#define DEFINE_COMPRESS(name, Context, update) \
  static void name(void *state, size_t state_bytes, const uint8_t *blocks, size_t size_bytes) { \
    Context context = {0}; \
    memcpy(&context, state, state_bytes); \
    libcrypto.update(&context, blocks, size_bytes); \
    memcpy(state, &context, state_bytes); \
  }

DEFINE_COMPRESS(compress_md5, MD5_CTX, MD5_Update)
DEFINE_COMPRESS(compress_sha1, SHA_CTX, SHA1_Update)
DEFINE_COMPRESS(compress_sha256, SHA256_CTX, SHA256_Update)
DEFINE_COMPRESS(compress_sha512, SHA512_CTX, SHA512_Update)

typedef struct {
  JdkClass class;
  JdkField state;
  int32_t word_count, word_bytes;
  void (*compress)(void *state, size_t state_bytes, const uint8_t *blocks, size_t size_bytes);
} Digest;

enum { WORDS_PER_BLOCK = 16 };

static const Digest digests[] = {{JDK_SHA2, JDK_SHA2_STATE, 8, 4, compress_sha256},
                                 {JDK_SHA1, JDK_SHA1_STATE, 5, 4, compress_sha1},
                                 {JDK_SHA5, JDK_SHA5_STATE, 8, 8, compress_sha512},
                                 {JDK_MD5, JDK_MD5_STATE, 4, 4, compress_md5}};

// Compresses the blocks that start from `start` to `last`, and gives where they end.
static bool compress(GcRef object, GcRef bytes, int64_t start, int64_t last, Slot *result) {
  for (const Digest *digest = digests; digest < digests + sizeof digests / sizeof *digests; digest++) {
    if (!object_is_a(object, digest->class))
      continue;
    GcRef state = field_get_reference((Handle){&object}, digest->state);
    int64_t block_bytes = (int64_t)WORDS_PER_BLOCK * digest->word_bytes;
    int64_t size_bytes = ((last - start) / block_bytes + 1) * block_bytes;
    TRY(start <= last && array_has_range(bytes, start, size_bytes) && array_has_range(state, 0, digest->word_count) &&
        libcrypto_is_ready((size_t)size_bytes));
    digest->compress(array_bytes(state), (size_t)digest->word_count * digest->word_bytes, array_bytes(bytes) + start,
                     (size_t)size_bytes);
    result->i = (int32_t)(start + size_bytes);
    return true;
  }
  return false;
}

LEAF(one_block) { return compress(arguments[0].ref, arguments[1].ref, arguments[2].i, arguments[2].i, result); }
LEAF(many_blocks) { return compress(arguments[0].ref, arguments[1].ref, arguments[2].i, arguments[3].i, result); }

// libcrypto does not export SHA-3's permutation, and Nettle does.
static void (*permute)(uint64_t *lanes);

static void load_nettle(void) {
  void *library = dlopen("libnettle.so.8", RTLD_LAZY);
  permute = library ? dlsym(library, "nettle_sha3_permute") : NULL;
}

enum { LANE_COUNT = 25 };

static bool permute_array(GcRef state, int32_t length) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load_nettle);
  TRY(permute && array_has_range(state, 0, length));
  permute(gc_array_elements(state));
  return true;
}

LEAF(keccak) { return permute_array(arguments[0].ref, LANE_COUNT); }

// Earlier updates keep the lanes in a field of SHA3, as little-endian bytes. Only they have it, so it is not
// well-known.
LEAF(keccak_of_bytes) {
  static const Field *_Atomic state;
  if (!state)
    state = class_find_field(class_of(arguments[0].ref), symbol_of("state"), symbol_of("[B"));
  return state && permute_array(*gc_field(arguments[0].ref, state->offset_bytes), LANE_COUNT * sizeof(uint64_t));
}

#define PROVIDER "sun/security/provider/"
LEAVES(base, RELEASES(17, 25), PROVIDER "DigestBase", {"implCompressMultiBlock0", "([BII)I", many_blocks});
LEAVES(md5, RELEASES(17, 25), PROVIDER "MD5", {"implCompress0", "([BI)V", one_block});
LEAVES(sha1, RELEASES(17, 25), PROVIDER "SHA", {"implCompress0", "([BI)V", one_block});
LEAVES(sha2, RELEASES(17, 25), PROVIDER "SHA2", {"implCompress0", "([BI)V", one_block});
LEAVES(sha5, RELEASES(17, 25), PROVIDER "SHA5", {"implCompress0", "([BI)V", one_block});
LEAVES(sha3, SOME_UPDATES_OF(17, 25), PROVIDER "SHA3", {"keccak", "([J)V", keccak}, {"keccak", "()V", keccak_of_bytes});
