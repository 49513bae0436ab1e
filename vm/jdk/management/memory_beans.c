// The pools and the managers have the names that HotSpot's serial collector gives its own, which tools know. Each has
// one Java object, made when it is first asked for.
#include "vm/jdk/management/memory_beans.h"

#include "gc/base/list.h"
#include "vm/base/clock.h"
#include "vm/base/log.h"
#include "vm/base/options.h"
#include "vm/diagnostics/perf_data.h"
#include "vm/interpreter/code_cache.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/loading/metaspace.h"
#include "vm/runtime/throw.h"

enum { UNDEFINED = -1, MOST_UNHEARD = 10000 };

// The two collectors come in the order of GcScope.
typedef enum {
  EDEN,
  SURVIVOR,
  OLD,
  METADATA,
  CODE,
  YOUNG_COLLECTOR,
  FULL_COLLECTOR,
  METADATA_MANAGER,
  CODE_MANAGER,
  BEAN_COUNT,
  POOL_COUNT = YOUNG_COLLECTOR,
} Bean;

typedef uint32_t BeanSet;
enum {
  HEAP_POOLS = 1 << EDEN | 1 << SURVIVOR | 1 << OLD,
  ALL_POOLS = (1 << POOL_COUNT) - 1,
  ALL_MANAGERS = (1 << BEAN_COUNT) - 1 - ALL_POOLS,
};

static const struct {
  char name[20];
  BeanSet pools; // Those that a manager manages.
} beans[BEAN_COUNT] = {{"Eden Space", 0},
                       {"Survivor Space", 0},
                       {"Tenured Gen", 0},
                       {"Metaspace", 0},
                       {"CodeCache", 0},
                       {"Copy", 1 << EDEN | 1 << SURVIVOR},
                       {"MarkSweepCompact", HEAP_POOLS},
                       {"Metaspace Manager", 1 << METADATA},
                       {"CodeCacheManager", 1 << CODE}};

static GcRef *_Atomic objects[BEAN_COUNT]; // The slots of global handles.

// ---- Figures

typedef struct {
  int64_t initial, used, committed, max;
} Usage;

typedef struct {
  CollectionKind kind;
  int64_t number, start_nanos, end_nanos;
  Usage before[POOL_COUNT], after[POOL_COUNT];
} Collection;

// The hook writes these while the world is stopped. Java threads reach the peaks under their pool's monitor.
static Collection last_collections[2];
static Usage peaks[POOL_COUNT], after_last_collection[POOL_COUNT];

// Those that listeners have yet to hear of are the items from `first_unheard` on.
static LIST_OF(Collection) unheard;
static uint32_t first_unheard;
static _Atomic bool has_listener[2];
static Collection taken;
static const Thread *_Atomic taker;

// A pool has one for its usage, and one for its usage after a collection.
typedef struct {
  GcRef *_Atomic sensor;       // The slot of a global handle.
  _Atomic int64_t limit_bytes; // 0 for none.
  _Atomic int32_t excesses;    // Collections that left it over the limit, which the sensor has yet to hear of.
  bool is_triggered;
} Threshold;

static Threshold usage_thresholds[POOL_COUNT], collection_thresholds[POOL_COUNT];

static bool exceeds(const Threshold *threshold, Usage usage) {
  return threshold->limit_bytes && usage.used >= threshold->limit_bytes;
}

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

// The generations share the heap's limit, so only the old one, where all may end up, is said to have a limit.
static Usage usage_of(Bean pool, const GcUsage *heap) {
  if (pool == OLD) {
    int64_t committed = larger(heap->old_bytes, heap->old_capacity_bytes);
    return (Usage){UNDEFINED, heap->old_bytes, committed, larger(committed, heap->max_bytes)};
  }
  if (pool == EDEN) {
    int64_t room = (int64_t)heap->young_capacity_bytes - (int64_t)heap->survivor_bytes;
    return (Usage){UNDEFINED, heap->eden_bytes, larger(heap->eden_bytes, room), UNDEFINED};
  }
  int64_t used = pool == SURVIVOR ? heap->survivor_bytes
                 : pool == CODE   ? code_cache_size_bytes()
                                  : metaspace_used_bytes();
  int64_t limit = pool == SURVIVOR ? 0 : pool == CODE ? options.max_code_bytes : options.max_metaspace_bytes;
  return (Usage){UNDEFINED, used, used, limit ? larger(used, limit) : UNDEFINED};
}

static Usage noting_peak(Bean pool, Usage usage) {
  peaks[pool] =
      (Usage){usage.initial, larger(usage.used, peaks[pool].used), larger(usage.committed, peaks[pool].committed),
              usage.max == UNDEFINED ? UNDEFINED : larger(usage.max, peaks[pool].max)};
  return usage;
}

static void after_collection(GcHooks *, const GcCollection *collection) {
  Collection *last = &last_collections[collection->scope];
  perf_data_note_collection(collection);
  last->kind = (CollectionKind){collection->scope, collection->cause};
  last->number++;
  last->start_nanos = collection->start_nanos;
  last->end_nanos = collection->end_nanos;
  for (Bean pool = 0; pool < POOL_COUNT; pool++) {
    last->before[pool] = noting_peak(pool, usage_of(pool, &collection->before));
    last->after[pool] = noting_peak(pool, usage_of(pool, &collection->after));
    if (beans[YOUNG_COLLECTOR + collection->scope].pools >> pool & 1) {
      after_last_collection[pool] = last->after[pool];
      collection_thresholds[pool].excesses += exceeds(&collection_thresholds[pool], last->after[pool]);
    }
  }
  if (has_listener[collection->scope] && unheard.count - first_unheard < MOST_UNHEARD)
    LIST_ADD(&unheard, *last);
}

void memory_beans_start(void) {
  static GcHooks hooks = {.after_collection = after_collection};
  gc_add_hooks(&hooks);
}

static Usage current_usage(Bean pool) {
  GcUsage heap = gc_usage();
  return usage_of(pool, &heap);
}

// ---- Java objects

static bool usage_new(Thread *t, Usage usage, Handle out) {
  Value arguments[] = {{.l = out}, {.j = usage.initial}, {.j = usage.used}, {.j = usage.committed}, {.j = usage.max}};
  return jdk_construct(t, JDK_MEMORY_USAGE_NEW, arguments);
}

static bool bean_new(Thread *t, Bean bean, Handle out) {
  HANDLE_SCOPE(scope, t);
  Handle name = handle_new(&scope);
  TRY(string_of_symbol(t, symbol_of(beans[bean].name), name));
  Value arguments[] = {{.l = out},
                       {.l = name},
                       {.i = HEAP_POOLS >> bean & 1},
                       {.j = bean == EDEN || bean == SURVIVOR ? UNDEFINED : 0},
                       {.j = HEAP_POOLS >> bean & 1 ? 0 : UNDEFINED}};
  if (bean != YOUNG_COLLECTOR && bean != FULL_COLLECTOR)
    return jdk_construct(t, bean < POOL_COUNT ? JDK_POOL_NEW : JDK_MANAGER_NEW, arguments);
  Class *from_optional_module;
  TRY(loader_try_load(t, &boot_loader, symbol_of("com/sun/management/GarbageCollectorMXBean"), &from_optional_module));
  return jdk_construct(t, from_optional_module ? JDK_EXTENDED_COLLECTOR_NEW : JDK_COLLECTOR_NEW, arguments);
}

static bool list_beans(Thread *t, BeanSet set, Handle out) {
  HANDLE_SCOPE(scope, t);
  Handle fresh = handle_new(&scope);
  TRY(jdk_array_new(t, set & ALL_POOLS ? JDK_POOL_BEAN : JDK_MANAGER_BEAN, __builtin_popcount(set), out));
  for (int32_t i = 0; set != 0; set &= set - 1, i++) {
    Bean bean = __builtin_ctz(set);
    if (!objects[bean]) {
      TRY(bean_new(t, bean, fresh));
      Handle global = global_handle_new(GLOBAL_VM, handle_get(fresh));
      if (!atomic_compare_exchange_strong(&objects[bean], &(GcRef *){NULL}, global.slot))
        global_handle_free(global);
    }
    array_set_reference(out, i, (Handle){objects[bean]});
  }
  return true;
}

// BEAN_COUNT if the VM did not make the object.
static Bean bean_of(GcRef object) {
  Bean bean = 0;
  while (bean < BEAN_COUNT && (!objects[bean] || *objects[bean] != object))
    bean++;
  return bean;
}

Handle memory_beans_collector(GcScope scope) { return (Handle){objects[YOUNG_COLLECTOR + scope]}; }

GcScope memory_beans_scope(GcRef collector) { return bean_of(collector) == YOUNG_COLLECTOR ? GC_YOUNG : GC_FULL; }

// ---- Thresholds

static bool check_threshold(Thread *t, Threshold *threshold, Usage usage, int32_t crossings) {
  HANDLE_SCOPE(scope, t);
  Value arguments[] = {{.l = {threshold->sensor}}, {.i = crossings}, {.l = handle_new(&scope)}};
  bool was_triggered = threshold->is_triggered;
  threshold->is_triggered = crossings > 0 || (was_triggered && exceeds(threshold, usage));
  if (crossings > 0)
    return usage_new(t, usage, arguments[2].l) && jdk_call(t, JDK_SENSOR_TRIGGER, arguments, NULL);
  return was_triggered == threshold->is_triggered || jdk_call(t, JDK_SENSOR_CLEAR, arguments, NULL);
}

bool memory_beans_check_thresholds(Thread *t) {
  bool any = false;
  for (Bean pool = 0; pool < POOL_COUNT; pool++) {
    Threshold *now = &usage_thresholds[pool], *collected = &collection_thresholds[pool];
    Usage usage = current_usage(pool);
    if (!check_threshold(t, now, usage, !now->is_triggered && exceeds(now, usage)) ||
        !check_threshold(t, collected, after_last_collection[pool], atomic_exchange(&collected->excesses, 0)))
      exception_clear(t);
    any |= now->limit_bytes || collected->limit_bytes;
  }
  return any;
}

// Java gives a pool its sensor once, before the first limit: set...Sensor(Sensor).
static bool set_sensor(Threshold *thresholds, const Slot *arguments) {
  thresholds[bean_of(arguments[0].ref) % POOL_COUNT].sensor = global_handle_new(GLOBAL_VM, arguments[1].ref).slot;
  return true;
}

// set...Threshold0(long old, long new)
static bool set_limit(Thread *t, Threshold *thresholds, const Slot *arguments) {
  thresholds[bean_of(arguments[0].ref) % POOL_COUNT].limit_bytes = arguments[3].j;
  return notifications_wake(t);
}

BUILTIN(set_usage_sensor) { return set_sensor(usage_thresholds, arguments); }
BUILTIN(set_usage_limit) { return set_limit(t, usage_thresholds, arguments); }
BUILTIN(set_collection_sensor) { return set_sensor(collection_thresholds, arguments); }
BUILTIN(set_collection_limit) { return set_limit(t, collection_thresholds, arguments); }

// ---- Natives

static bool check_bean(Thread *t, Bean bean) {
  return bean < BEAN_COUNT || throw_new(t, JDK_INTERNAL_ERROR, "Not one of the VM's beans");
}

OBJECT_BUILTIN(all_pools) { return list_beans(t, ALL_POOLS, out); }
OBJECT_BUILTIN(all_managers) { return list_beans(t, ALL_MANAGERS, out); }

OBJECT_BUILTIN(managed_pools) {
  Bean manager = bean_of(arguments[0].ref);
  return check_bean(t, manager) && list_beans(t, beans[manager].pools, out);
}

OBJECT_BUILTIN(pool_managers) {
  Bean pool = bean_of(arguments[0].ref);
  BeanSet managers = 0;
  for (uint32_t manager = POOL_COUNT; manager < BEAN_COUNT; manager++)
    managers |= (beans[manager].pools >> pool & 1) << manager;
  return check_bean(t, pool) && list_beans(t, managers, out);
}

// getMemoryUsage0(boolean heap)
OBJECT_BUILTIN(total_usage) {
  GcUsage heap = gc_usage();
  int64_t outside = (int64_t)(arena_total_bytes() + code_cache_size_bytes());
  Usage inside = {gc_config()->initial_heap_bytes, heap.used_bytes, heap.committed_bytes, heap.max_bytes};
  return usage_new(t, arguments[1].i ? inside : (Usage){UNDEFINED, outside, outside, UNDEFINED}, out);
}

OBJECT_BUILTIN(pool_usage) {
  Bean pool = bean_of(arguments[0].ref);
  return check_bean(t, pool) && usage_new(t, current_usage(pool), out);
}

OBJECT_BUILTIN(peak_usage) {
  Bean pool = bean_of(arguments[0].ref);
  TRY(check_bean(t, pool));
  noting_peak(pool, current_usage(pool));
  return usage_new(t, peaks[pool], out);
}

BUILTIN(reset_peak) {
  Bean pool = bean_of(arguments[0].ref);
  TRY(check_bean(t, pool));
  peaks[pool] = current_usage(pool);
  return true;
}

OBJECT_BUILTIN(collection_usage) {
  Bean pool = bean_of(arguments[0].ref);
  return HEAP_POOLS >> pool & 1 ? usage_new(t, after_last_collection[pool], out) : check_bean(t, pool);
}

BUILTIN(collection_count) {
  result->j = gc_statistics().collections[memory_beans_scope(arguments[0].ref)];
  return check_bean(t, bean_of(arguments[0].ref));
}

BUILTIN(collection_millis) {
  result->j = gc_statistics().pause_nanos[memory_beans_scope(arguments[0].ref)] / NANOS_PER_MILLI;
  return check_bean(t, bean_of(arguments[0].ref));
}

void memory_beans_listen(GcScope scope, bool is_wanted) { has_listener[scope] = is_wanted; }

bool memory_beans_take_unheard(const Thread *t, CollectionKind *out) {
  taker = NULL;
  if (first_unheard == unheard.count)
    return false;
  taken = unheard.items[first_unheard++];
  taker = t;
  *out = taken.kind;
  if (2 * first_unheard >= unheard.count) {
    memmove(unheard.items, unheard.items + first_unheard, (unheard.count -= first_unheard) * sizeof taken);
    first_unheard = 0;
  }
  return true;
}

// getLastGcInfo0(collector, int extraCount, Object[] extras, char[] types, MemoryUsage[] before, MemoryUsage[] after)
OBJECT_BUILTIN(last_collection) {
  bool is_taken = atomic_compare_exchange_strong(&taker, &(const Thread *){t}, NULL);
  Collection last = is_taken ? taken : last_collections[memory_beans_scope(arguments[1].ref)];
  int64_t start_of_run = gc_now_nanos() - log_uptime_nanos();
  Handle before = builtin_handle(&arguments[5]), after = builtin_handle(&arguments[6]);
  for (Bean pool = 0; last.number > 0 && pool < POOL_COUNT; pool++) {
    TRY(usage_new(t, last.before[pool], out));
    array_set_reference(before, pool, out);
    TRY(usage_new(t, last.after[pool], out));
    array_set_reference(after, pool, out);
  }
  Value info[] = {{.l = out},
                  {.l = builtin_handle(&arguments[0])},
                  {.j = last.number},
                  {.j = (last.start_nanos - start_of_run) / NANOS_PER_MILLI},
                  {.j = (last.end_nanos - start_of_run) / NANOS_PER_MILLI},
                  {.l = before},
                  {.l = after},
                  {.l = builtin_handle(&arguments[3])}};
  return last.number == 0 || jdk_construct(t, JDK_GC_INFO_NEW, info);
}

BUILTINS(memory, "sun/management/MemoryImpl", {"getMemoryPools0", NULL, all_pools},
         {"getMemoryManagers0", NULL, all_managers}, {"getMemoryUsage0", NULL, total_usage});
BUILTINS(pool, "sun/management/MemoryPoolImpl", {"getUsage0", NULL, pool_usage}, {"getPeakUsage0", NULL, peak_usage},
         {"resetPeakUsage0", NULL, reset_peak}, {"getCollectionUsage0", NULL, collection_usage},
         {"getMemoryManagers0", NULL, pool_managers}, {"setPoolUsageSensor", NULL, set_usage_sensor},
         {"setUsageThreshold0", NULL, set_usage_limit}, {"setPoolCollectionSensor", NULL, set_collection_sensor},
         {"setCollectionThreshold0", NULL, set_collection_limit});
BUILTINS(manager, "sun/management/MemoryManagerImpl", {"getMemoryPools0", NULL, managed_pools});
BUILTINS(collector, "sun/management/GarbageCollectorImpl", {"getCollectionCount", NULL, collection_count},
         {"getCollectionTime", NULL, collection_millis});
BUILTINS(info, "com/sun/management/internal/GcInfoBuilder", {"getNumGcExtAttributes", NULL, builtin_nothing},
         {"fillGcAttributeInfo", NULL, builtin_nothing}, {"getLastGcInfo0", NULL, last_collection});
