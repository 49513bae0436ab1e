// Threads mutate random graphs, and the same graphs in malloc's memory, and compare the two. The seed also chooses the
// heap's size, the workers and the injected failures.
//
// SEED is the first seed, SEEDS how many to run and STEPS each thread's steps. `make soak-gc` raises them.
// It has a `main` of its own because Criterion cannot start under ThreadSanitizer.
#include "gc/memory.h"
#include "gc/stress.h"
#include "tests/gc/test_heap.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_THREADS = 4, ROOTS = 24, PINS = 4, WIDE_FIELDS = 150, STEPS_BETWEEN_AUDITS = 1500, BOARD_ROWS = 64 };

typedef enum { NODE, WIDE, ARRAY, BYTES, WEAK, SHAPES } Shape;

typedef struct Shadow {
  Shape shape;
  uint32_t length; // Of `children`, or of the bytes.
  uint32_t hash;   // Its identity: every object but a list's nodes is hashed at birth.
  GcTag tag;
  uint64_t value;
  uint64_t audit; // The last that reached it.
  GcRef audited_at;
  struct Shadow *referent, *older;
  struct Shadow *children[];
} Shadow;

typedef struct {
  GcRef object;
  Shadow *shadow;
} Pair;

typedef struct {
  GcMutator mutator;
  size_t index;
  uint64_t random, audit;
  Pair roots[ROOTS], pins[PINS];
  Shadow *board[BOARD_ROWS];
  Shadow *newest;
  size_t fresh_bytes; // Allocated since the last audit.
} Player;

static Player players[MOST_THREADS];
static GcTypeId types[SHAPES];
static uint64_t seed, steps;
static size_t quota_bytes;

#define REQUIRE(condition) CHECK(condition, "with SEED=%zu, expected %s", (size_t)seed, #condition)

static uint32_t below(Player *player, size_t limit) { return (uint32_t)(gc_random(&player->random) % limit); }

static uint32_t child_count(const Shadow *shadow) { return shadow->shape == BYTES ? 0 : shadow->length; }

static GcRef *child_slot(Pair pair, uint32_t index) {
  return pair.shadow->shape == ARRAY ? &elements(pair.object)[index] : &node(pair.object)->next + index;
}

// All threads store in one old array, in alternate slots, so that they race for its cards.
static GcRef *board_slot(const Player *player, size_t row) {
  return &elements(roots[0])[row * MOST_THREADS + player->index];
}

static void compare(Pair pair) {
  const Shadow *shadow = pair.shadow;
  REQUIRE((pair.object == GC_NULL) == (shadow == NULL));
  if (shadow == NULL)
    return;
  REQUIRE(gc_type_id(pair.object) == types[shadow->shape]);
  REQUIRE(gc_mark_hash(gc_mark(pair.object)) == shadow->hash && gc_mark_tag(gc_mark(pair.object)) == shadow->tag);
  REQUIRE(shadow->shape != NODE || node(pair.object)->value == shadow->value);
  REQUIRE((shadow->shape != ARRAY && shadow->shape != BYTES) ||
          gc_array_length(pair.object) == (int32_t)shadow->length);
  const uint8_t *bytes = gc_array_elements(pair.object);
  for (uint32_t i = 0; shadow->shape == BYTES && i < shadow->length; i += 1 + i / 8)
    REQUIRE(bytes[i] == (uint8_t)(shadow->value + i));
}

static uint32_t random_length(Player *player) {
  uint32_t dice = below(player, 1000);
  return below(player, dice < 900 ? 40 : dice < 995 ? 3000 : 40000);
}

static Pair create(Player *player, Shape shape, uint32_t length) {
  GcMutator *self = &player->mutator;
  GcRef object = shape == ARRAY || shape == BYTES ? gc_allocate_array(self, types[shape], (int32_t)length)
                 : below(player, 100) == 0        ? gc_allocate_old(self, types[shape])
                                                  : gc_allocate(self, types[shape]);
  REQUIRE(object != GC_NULL);
  Shadow *shadow = calloc(1, sizeof *shadow + (shape == BYTES ? 0 : length) * sizeof(Shadow *));
  REQUIRE(shadow != NULL);
  *shadow = (Shadow){.shape = shape, .length = length, .value = gc_random(&player->random), .older = player->newest};
  player->newest = shadow;
  player->fresh_bytes += gc_object_size_bytes(object);
  if (shape == NODE)
    node(object)->value = shadow->value;
  uint8_t *bytes = gc_array_elements(object);
  for (uint32_t i = 0; shape == BYTES && i < length; i++) {
    REQUIRE(bytes[i] == 0);
    bytes[i] = (uint8_t)(shadow->value + i);
  }
  return (Pair){object, shadow};
}

static void link_child(Pair parent, uint32_t index, Pair child) {
  gc_store(child_slot(parent, index), child.object);
  parent.shadow->children[index] = child.shadow;
}

static void create_any(Player *player, Pair *root, const Pair *other) {
  static const uint32_t fixed_lengths[SHAPES] = {[NODE] = 2, [WIDE] = WIDE_FIELDS};
  Shape shape = (Shape)below(player, SHAPES);
  Pair pair = create(player, shape, shape == ARRAY || shape == BYTES ? random_length(player) : fixed_lengths[shape]);
  pair.shadow->hash = gc_identity_hash(&player->mutator, pair.object);
  if (shape == WEAK) {
    gc_store(&reference(pair.object)->referent, other->object);
    pair.shadow->referent = other->shadow;
  } else if (child_count(pair.shadow) > 0) {
    link_child(pair, below(player, pair.shadow->length), *root);
  }
  *root = pair;
}

// Enough nodes, side by side, for the workers to share and often for a full collection to sweep.
static void create_bush(Player *player, Pair *root) {
  uint32_t count = below(player, quota_bytes / 100);
  *root = create(player, ARRAY, count);
  for (uint32_t i = 0; i < count; i++) {
    Pair leaf = create(player, NODE, 2);
    uint32_t sibling = below(player, count);
    link_child(leaf, 0, (Pair){*child_slot(*root, sibling), root->shadow->children[sibling]});
    link_child(*root, i, leaf);
  }
}

static void reach(Player *player, GcStack *pending, Pair pair) {
  if (pair.shadow != NULL && pair.shadow->audit == player->audit) {
    REQUIRE(pair.shadow->audited_at == pair.object);
    return;
  }
  compare(pair);
  if (pair.shadow == NULL)
    return;
  pair.shadow->audit = player->audit;
  pair.shadow->audited_at = pair.object;
  gc_stack_push(pending, (uintptr_t)pair.shadow);
}

// Compares all that is strongly reachable, and returns its bytes.
static size_t compare_graphs(Player *player) {
  GcStack pending = {0};
  player->audit++;
  for (size_t i = 0; i < ROOTS; i++)
    reach(player, &pending, player->roots[i]);
  for (size_t i = 0; i < PINS; i++)
    reach(player, &pending, player->pins[i]);
  for (size_t row = 0; row < BOARD_ROWS; row++)
    reach(player, &pending, (Pair){*board_slot(player, row), player->board[row]});
  size_t live_bytes = 0;
  while (!gc_stack_is_empty(&pending)) {
    Shadow *shadow = (Shadow *)gc_stack_pop(&pending);
    Pair pair = {shadow->audited_at, shadow};
    live_bytes += gc_object_size_bytes(pair.object);
    for (uint32_t i = 0; i < child_count(shadow); i++)
      reach(player, &pending, (Pair){*child_slot(pair, i), shadow->children[i]});
  }
  gc_stack_free(&pending);
  return live_bytes;
}

static void judge_weak_references(const Player *player, bool just_collected) {
  for (Shadow *shadow = player->newest; shadow != NULL; shadow = shadow->older) {
    if (shadow->shape != WEAK || shadow->audit != player->audit)
      continue;
    GcRef *referent = &reference(shadow->audited_at)->referent;
    if (shadow->referent != NULL && shadow->referent->audit == player->audit) {
      REQUIRE(*referent == shadow->referent->audited_at);
      continue;
    }
    REQUIRE(!just_collected || *referent == GC_NULL);
    *referent = GC_NULL;
    shadow->referent = NULL;
  }
}

static void free_unreached_shadows(Player *player) {
  for (Shadow **link = &player->newest; *link != NULL;) {
    Shadow *shadow = *link;
    if (shadow->audit == player->audit) {
      link = &shadow->older;
    } else {
      *link = shadow->older;
      free(shadow);
    }
  }
}

static void set_pin(Pair *pin, Pair pair) {
  if (pin->object != GC_NULL)
    gc_unpin(pin->object);
  *pin = pair; // It is no root, so it is right only as long as the object neither moves nor dies.
  if (pin->object != GC_NULL)
    gc_pin(pin->object);
}

static void drop_some(Player *player) {
  player->roots[below(player, ROOTS)] = (Pair){0};
  set_pin(&player->pins[below(player, PINS)], (Pair){0});
  for (size_t row = below(player, 4); row < BOARD_ROWS; row += 4) {
    *board_slot(player, row) = GC_NULL;
    player->board[row] = NULL;
  }
}

static void audit(Player *player) {
  while (compare_graphs(player) > quota_bytes)
    drop_some(player);
  bool collect = below(player, 8) == 0;
  if (collect) {
    gc_collect(&player->mutator, GC_FULL, GC_CAUSE_EXPLICIT);
    compare_graphs(player);
  }
  judge_weak_references(player, collect);
  free_unreached_shadows(player);
  player->fresh_bytes = 0;
}

static void take_step(Player *player) {
  Pair *root = &player->roots[below(player, ROOTS)];
  Pair *other = &player->roots[below(player, ROOTS)];
  uint32_t count = root->shadow != NULL ? child_count(root->shadow) : 0;
  uint32_t index = count > 0 ? below(player, count) : 0;
  uint32_t dice = below(player, 1000);
  if (dice < 450) {
    create_any(player, root, other);
  } else if (dice < 750 && count > 0) {
    link_child(*root, index, *other);
  } else if (dice < 850 && count > 0) {
    *other = (Pair){*child_slot(*root, index), root->shadow->children[index]};
    compare(*other);
  } else if (dice < 900) {
    size_t row = below(player, BOARD_ROWS);
    gc_store(board_slot(player, row), root->object);
    player->board[row] = root->shadow;
  } else if (dice < 930 && root->shadow != NULL) {
    root->shadow->tag = (GcTag)below(player, GC_TAG_MARKED);
    gc_set_mark(root->object, gc_mark_with_tag(gc_mark(root->object), root->shadow->tag));
  } else if (dice < 950) {
    set_pin(&player->pins[below(player, PINS)], *root);
  } else if (dice < 970) {
    gc_pin(roots[0]);
    GcRef pinned = roots[0];
    gc_enter_native(&player->mutator);
    sched_yield();
    gc_leave_native(&player->mutator);
    REQUIRE(roots[0] == pinned);
    gc_unpin(pinned);
  } else if (dice < 999) {
    gc_poll(&player->mutator);
  } else {
    create_bush(player, root);
  }
}

// A short game may not fill a large eden, and would then prove nothing.
static bool has_collected(void) {
  GcStatistics statistics = gc_statistics();
  return statistics.collections[GC_YOUNG] + statistics.collections[GC_FULL] > 0;
}

static void *play(void *argument) {
  Player *player = argument;
  gc_attach(&player->mutator, player->index);
  for (uint64_t step = 1; step <= steps || !has_collected(); step++) {
    take_step(player);
    if (step % STEPS_BETWEEN_AUDITS == 0 || player->fresh_bytes > quota_bytes / 2)
      audit(player);
  }
  audit(player);
  for (size_t i = 0; i < PINS; i++)
    set_pin(&player->pins[i], (Pair){0});
  player->audit++;
  free_unreached_shadows(player);
  gc_detach(&player->mutator);
  return NULL;
}

static void visit_players(GcHooks *self, GcRootVisitor *visitor) {
  (void)self;
  for (size_t i = 0; i < (size_t)MOST_THREADS * ROOTS; i++)
    visitor->visit(visitor, &players[i / ROOTS].roots[i % ROOTS].object, &(GcRoot){.kind = GC_ROOT_STACK});
}

// Left alone, the pending list would keep its references alive.
static void drop_pending(GcHooks *self, const GcCollection *collection) {
  (void)self, (void)collection;
  for (GcRef next, object = gc_take_pending_references(); object != GC_NULL; object = next) {
    next = reference(object)->pending;
    reference(object)->pending = GC_NULL;
  }
}

static GcConfig random_config(Player *dice) {
  static const size_t young_sizes[] = {0, (size_t)256 * KB, MB, (size_t)6 * MB};
  GcConfig config = {.max_heap_bytes = (size_t)(12 + below(dice, 12)) * MB,
                     .young_bytes = young_sizes[seed % 4],
                     .workers = 1 + (uint32_t)(seed % 3)};
  config.stress.poison = below(dice, 2);
  config.stress.seed = below(dice, 2) * seed;
  config.stress.young_interval = below(dice, 2) * 5000;
  config.stress.promotion_failure = (GcInjection){below(dice, 2), 1 + below(dice, 200), 1 + below(dice, 4)};
  config.stress.evacuation_failure = (GcInjection){below(dice, 2), 1 + below(dice, 200), 1 + below(dice, 4)};
  return config;
}

static void define_types(void) {
  uint32_t offsets[WIDE_FIELDS];
  for (uint32_t i = 0; i < WIDE_FIELDS; i++)
    offsets[i] = GC_FIELDS_OFFSET + i * sizeof(GcRef);
  types[WIDE] = gc_type_define(&(GcType){.size_bytes = GC_FIELDS_OFFSET + WIDE_FIELDS * sizeof(GcRef),
                                         .reference_count = WIDE_FIELDS,
                                         .reference_offsets = offsets});
  types[NODE] = node_type;
  types[ARRAY] = array_type;
  types[BYTES] = bytes_type;
  types[WEAK] = define_reference(GC_KIND_WEAK);
}

static uint64_t setting(const char *name, uint64_t otherwise) {
  const char *text = getenv(name);
  return text != NULL ? strtoull(text, NULL, 10) : otherwise;
}

static void run_seed(void) {
  static GcHooks hooks = {.visit_roots = visit_players, .after_collection = drop_pending};
  Player dice = {.random = seed};
  test_start(random_config(&dice), below(&dice, 2));
  gc_add_hooks(&hooks);
  define_types();
  roots[0] = new_array(BOARD_ROWS * MOST_THREADS);
  size_t thread_count = 1 + below(&dice, MOST_THREADS);
  quota_bytes = gc_config()->max_heap_bytes / 3 / thread_count;

  gc_enter_native(&mutator);
  pthread_t threads[MOST_THREADS];
  for (size_t i = 0; i < thread_count; i++) {
    players[i].index = i;
    players[i].random = gc_random(&dice.random);
    REQUIRE(pthread_create(&threads[i], NULL, play, &players[i]) == 0);
  }
  for (size_t i = 0; i < thread_count; i++)
    pthread_join(threads[i], NULL);
  gc_leave_native(&mutator);

  REQUIRE(gc_pin_count(roots[0]) == 0);
}

int main(void) {
  uint64_t first = setting("SEED", 1);
  uint64_t count = setting("SEEDS", 12);
  steps = setting("STEPS", 10000);
  for (seed = first; seed < first + count; seed++) {
    pid_t child = fork();
    if (child == 0) {
      run_seed();
      return EXIT_SUCCESS;
    }
    int status = 0;
    if (waitpid(child, &status, 0) != child || status != 0) {
      fprintf(stderr, "The heap differed from its shadow with SEED=%zu STEPS=%zu.\n", (size_t)seed, (size_t)steps);
      return EXIT_FAILURE;
    }
  }
  printf("The heap matched its shadow for %zu seeds.\n", (size_t)count);
  return EXIT_SUCCESS;
}
