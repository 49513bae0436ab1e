// Whether a class is dead is the collector's verdict on its mirror. An instance or a running frame keeps its class's
// mirror alive, a mirror its loader, and a loader the mirrors of the classes that it defined or was given. So a loader
// dies together with all its classes, and no live loader's table has a dead class. Only a hidden class can die alone,
// and it is in no table.
//
// The JDK unloads a dead loader's native libraries itself, from a cleaner.
#include "vm/runtime/loading/unloading.h"

#include "vm/base/log.h"
#include "vm/runtime/classes/layout.h"
#include "vm/runtime/classes/revision.h"
#include "vm/runtime/heap/handle.h"
#include "vm/runtime/loading/constraints.h"
#include "vm/runtime/loading/module.h"
#include "vm/runtime/loading/registry.h"
#include "vm/runtime/loading/unloading_statistics.h"
#include "vm/runtime/upcalls.h"

static UnloadingStatistics statistics;
static uint64_t collection_id;

static void free_type(GcTypeId id) {
  class_table[id] = NULL;
  gc_type_free(id);
}

void unloading_free_types(const Class *class) {
  if (class->id)
    free_type(class->id);
  if (class->mirror_id && class->mirror_id != jdk_loaded_class(JDK_CLASS)->id)
    free_type(class->mirror_id);
}

void unloading_free_arena(const Class *class) {
  Arena *arena = class->arena;
  if (arena != &boot_loader.arena) {
    arena_free(arena);
    free(arena);
  }
}

// Flags the dead classes and stores them in `dead`, array classes first: each lies in its element class's arena.
static size_t mark_classes(const GcTypeId *ids, size_t id_count, Class **dead) {
  size_t count = 0;
  for (int arrays = 1; arrays >= 0; arrays--) {
    for (size_t i = 0; i < id_count; i++) {
      Class *class = class_table[ids[i]];
      if (class->id == ids[i] && class_is_array(class) == arrays) { // The other ids are those of mirrors.
        class->unloading = true;
        dead[count++] = class;
      }
    }
  }
  return count;
}

static void unlist_classes(void) {
  Class *first = registry.classes;
  for (Class **link = &first; *link;) {
    Class *class = *link;
    if (!class->unloading) {
      link = &class->next;
      continue;
    }
    *link = class->next;
    statistics.unloaded.classes += class->kind == KIND_INSTANCE;
    statistics.unloaded.hidden_classes += class->hidden;
  }
  registry.classes = first;
  registry.counts.unloaded += statistics.unloaded.classes;
}

// Returns the list of the dead ones.
static Loader *unlist_loaders(void) {
  Loader *first = registry.loaders, *dead = NULL;
  for (Loader **link = &first; *link;) {
    Loader *loader = *link;
    statistics.candidate_loaders += !loader->permanent;
    if (loader->permanent || loader_object(loader) != GC_NULL) {
      link = &loader->next;
      continue;
    }
    *link = loader->next;
    loader->unloading = true;
    loader->next = dead;
    dead = loader;
    statistics.unloaded.loaders++;
  }
  registry.loaders = first;
  return dead;
}

static void announce(const Class *class) {
  if (!class->listed || class_is_array(class))
    return;
  vm_events_class_unloaded(class);
  log_line(LOG_CLASS_UNLOAD, "unloading class %s %p", class->binary_name, (const void *)class);
}

static void free_class(Class *class) {
  revisions_free(class);
  for (uint32_t i = 0; i < class->method_count; i++)
    code_cache_release(&class->methods[i]);
  unloading_free_types(class);
  if (!class_is_array(class))
    unloading_free_arena(class);
}

static void free_loaders(Loader *dead) {
  module_unload(dead);
  for (Loader *loader = dead, *next; loader; loader = next) {
    next = loader->next;
    global_handle_free((Handle){loader->object});
    symbol_map_free(&loader->classes);
    symbol_map_free(&loader->packages);
    symbol_map_free(&loader->constraints);
    arena_free(&loader->arena);
    free(loader);
  }
}

// Ends a phase, and returns the time.
static uint64_t end_phase(UnloadingSpan *phase, uint64_t start_nanos) {
  *phase = (UnloadingSpan){start_nanos, gc_now_nanos()};
  return phase->end_nanos;
}

static void unload(GcHooks *, const GcTypeId *ids, size_t id_count) {
  unloading_statistics_clear(&statistics);
  uint64_t start_nanos = gc_now_nanos();
  lock_take(&registry.lock);
  statistics.lock_wait_nanos = gc_now_nanos() - start_nanos;
  AUTO_FREE Class **classes = memory_allocate(id_count, sizeof *classes);
  size_t count = mark_classes(ids, id_count, classes);
  uint64_t now_nanos = end_phase(&statistics.setup, start_nanos);

  if (count > 0)
    unlist_classes();
  Loader *loaders = unlist_loaders();
  if (loaders)
    constraints_purge();
  lock_release(&registry.lock);
  now_nanos = end_phase(&statistics.scan, now_nanos);

  for (size_t i = 0; i < count; i++)
    announce(classes[i]);
  if (count > 0)
    code_cache_purge();
  for (size_t i = 0; i < count; i++)
    free_class(classes[i]);
  free_loaders(loaders);
  statistics.whole = (UnloadingSpan){start_nanos, end_phase(&statistics.post, now_nanos)};

  unloading_statistics_accumulate(&statistics);
  unloading_statistics_report(&statistics, collection_id);
}

static void begin_collection(GcHooks *, const GcCollection *collection) { collection_id = collection->id; }

void unloading_start(void) {
  static GcHooks hooks = {
      .before_collection = begin_collection,
      .types_died = unload,
      .name_type = layout_name_type,
      .name_field = layout_name_field,
  };
  gc_add_hooks(&hooks);
}
