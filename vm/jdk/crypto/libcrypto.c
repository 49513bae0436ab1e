// The loading of the library, which takes a millisecond or two.
#include "vm/jdk/crypto/libcrypto.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>

enum { PATIENCE_BYTES = 16 << 10 };

Libcrypto libcrypto;
static _Atomic bool ready;

static void load(void) {
  void *library = dlopen("libcrypto.so.3", RTLD_LAZY);
  bool whole = library;
#define LOOK_UP(name) whole = whole && (libcrypto.name = dlsym(library, #name));
  LIBCRYPTO_FUNCTIONS(LOOK_UP)
  ready = whole;
}

bool libcrypto_is_ready(size_t work_bytes) {
  static _Atomic size_t declined_bytes;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (!ready && atomic_fetch_add(&declined_bytes, work_bytes) + work_bytes >= PATIENCE_BYTES)
    pthread_once(&once, load);
  return ready;
}
