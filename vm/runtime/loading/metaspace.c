// A limit is checked once for each class, so it can be passed by what the last class adds to the size of its file.
#include "vm/runtime/loading/metaspace.h"

#include "vm/base/options.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/threads/thread.h"
#include "vm/runtime/throw.h"

// Tenure has no class space. A class is charged the least that HotSpot's would take there.
enum { CLASS_SPACE_BYTES = 512 };

size_t metaspace_used_bytes(void) { return arena_bytes_besides(&boot_loader.arena); }

// The name of a space that has no room, or NULL.
static const char *full_space(size_t file_bytes) {
  if (options.max_metaspace_bytes && metaspace_used_bytes() + file_bytes > options.max_metaspace_bytes)
    return "Metaspace";
  ClassCounts counts = options.class_space_bytes ? loader_class_counts() : (ClassCounts){0};
  return (counts.loaded - counts.unloaded) * CLASS_SPACE_BYTES > options.class_space_bytes ? "Compressed class space"
                                                                                           : NULL;
}

bool metaspace_make_room(Thread *t, size_t file_bytes) {
  if (!full_space(file_bytes))
    return true;
  gc_collect(&t->mutator, GC_FULL, GC_CAUSE_EXTERNAL_MEMORY);
  if (full_space(file_bytes))
    gc_collect(&t->mutator, GC_FULL, GC_CAUSE_LAST_RESORT); // This one clears soft references.
  const char *space = full_space(file_bytes);
  return !space || throw_space_exhausted(t, space);
}
