// The JDK's zip library has two functions for this. One says how much room a block needs for its output and for
// zlib's tables, and the other compresses it in that room.
#include "vm/diagnostics/gzip.h"

#include "gc/base/memory.h"
#include "vm/runtime/loading/jimage.h"

#include <dlfcn.h>
#include <errno.h>

typedef const char *Measure(size_t in_bytes, size_t *out_bytes, size_t *work_bytes, int level);
typedef size_t Compress(const uint8_t *in, size_t in_bytes, uint8_t *out, size_t out_bytes, uint8_t *work,
                        size_t work_bytes, int level, const char *comment, const char **error);

// In the first member only.
static const char COMMENT[] = "HPROF BLOCKSIZE=1048576";

struct Gzip {
  Compress *compress;
  int level;
  const char *comment;
  size_t work_bytes, out_bytes;
  uint8_t room[]; // For the work, and then for the output.
};

Gzip *gzip_new(int level) {
  void *library = jimage_open_library("zip");
  Measure *measure = library ? dlsym(library, "ZIP_GZip_InitParams") : NULL;
  size_t out_bytes, work_bytes;
  if (!measure || measure(GZIP_BLOCK_BYTES, &out_bytes, &work_bytes, level)) {
    errno = measure ? ENOMEM : ELIBACC;
    return NULL;
  }
  Gzip *gzip = memory_allocate(1, sizeof *gzip + work_bytes + out_bytes + sizeof COMMENT);
  *gzip = (Gzip){dlsym(library, "ZIP_GZip_Fully"), level, COMMENT, work_bytes, out_bytes + sizeof COMMENT};
  return gzip;
}

size_t gzip_write(Gzip *gzip, const uint8_t *block, size_t size_bytes, FILE *file) {
  uint8_t *out = gzip->room + gzip->work_bytes;
  size_t length = gzip->compress(block, size_bytes, out, gzip->out_bytes, gzip->room, gzip->work_bytes, gzip->level,
                                 gzip->comment, &(const char *){NULL});
  gzip->comment = NULL;
  errno = EIO;
  return fwrite(out, 1, length, file) == length ? length : 0;
}
