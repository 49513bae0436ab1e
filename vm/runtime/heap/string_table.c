// The interned strings: a chained hash table whose entries lie in the order of their making. The collector clears the
// entries of dead strings, and growing drops them. Young strings gather at the end, so a young collection visits only
// the end.
#include "vm/runtime/heap/java_string.h"

#include "gc/base/lock.h"
#include "vm/base/symbol.h"
#include "vm/runtime/heap/handle.h"

typedef struct {
  GcRef string;
  uint32_t hash;
  uint32_t next; // In the chain: 1 + index, or 0.
} Entry;

enum { FIRST_CAPACITY = 2048 };

static struct {
  Lock lock;
  Entry *entries;
  uint32_t *chains; // As many as `capacity`, which is a power of two.
  uint32_t count, capacity;
  uint32_t first_young; // No entry before this holds a young string.
} table = {.lock = LOCK_OF_RANK(STRING_TABLE)};

// The characters as bytes. Equal strings have equal coders.
static Symbol contents(StringView view) {
  return (Symbol){(const char *)view.bytes, (uint32_t)view.length << !view.latin1};
}

static void append(GcRef string, uint32_t hash) {
  uint32_t *chain = &table.chains[hash & (table.capacity - 1)];
  table.entries[table.count++] = (Entry){string, hash, *chain};
  *chain = table.count;
}

static void rebuild(void) {
  uint32_t old_count = table.count, live = 0;
  for (uint32_t i = 0; i < old_count; i++)
    live += table.entries[i].string != GC_NULL;
  AUTO_FREE Entry *old_entries = table.entries;
  free(table.chains);
  for (table.capacity = FIRST_CAPACITY; table.capacity < 2 * live;)
    table.capacity *= 2;
  table.entries = memory_resize(NULL, table.capacity, sizeof *table.entries);
  table.chains = memory_allocate(table.capacity, sizeof *table.chains);
  table.count = table.first_young = 0;
  for (uint32_t i = 0; i < old_count; i++)
    if (old_entries[i].string != GC_NULL)
      append(old_entries[i].string, old_entries[i].hash);
}

static GcRef find(StringView view, uint32_t hash) {
  for (uint32_t i = table.chains[hash & (table.capacity - 1)]; i; i = table.entries[i - 1].next) {
    const Entry *entry = &table.entries[i - 1];
    if (entry->hash != hash || entry->string == GC_NULL)
      continue;
    StringView other = string_view(entry->string);
    if (other.latin1 == view.latin1 && symbol_equals(contents(other), contents(view)))
      return entry->string;
  }
  return GC_NULL;
}

GcRef string_interned(GcRef string) {
  StringView view = string_view(string);
  uint32_t hash = symbol_hash(contents(view));
  lock_take(&table.lock);
  if (table.count == table.capacity)
    rebuild();
  GcRef known = find(view, hash);
  if (known == GC_NULL)
    append(string, hash);
  lock_release(&table.lock);
  return known != GC_NULL ? known : string;
}

bool string_intern_utf8(Thread *t, const char *utf8, size_t size_bytes, Handle out) {
  TRY(string_from_utf8(t, utf8, size_bytes, out));
  handle_set(out, string_interned(handle_get(out)));
  return true;
}

void string_table_visit(GcRootVisitor *visitor) {
  static const GcRoot root = {.kind = GC_ROOT_GLOBAL, .name = "interned strings"};
  if (!visitor->young_only)
    table.first_young = 0;
  while (visitor->young_only && table.first_young < table.count &&
         !gc_is_young(table.entries[table.first_young].string))
    table.first_young++;
  for (uint32_t i = table.first_young; i < table.count; i++)
    if (table.entries[i].string != GC_NULL)
      visitor->visit(visitor, &table.entries[i].string, &root);
}
