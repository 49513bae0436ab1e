// The workloads, written once and compiled for each collector. The including file first defines:
//
//   Ref, NONE, at(ref), elements(ref), bytes_of(ref)       references, and the memory behind them
//   Node, Entry                                            the two kinds of record
//   new_node, new_entry, new_array, new_bytes, store       allocation, and storing a reference in the heap
//   Thread, ROOT(thread, name, value)                      a local variable `*name` that survives allocation
//   start_heap, run_threads, at_peak, longest_pause_nanos
//
// Each workload returns a checksum, which must be the same on both.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

// How many times each workload's live data and work are doubled.
static int doublings;

static uint32_t random_below(uint64_t *state, uint32_t limit) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)((*state >> 32) * limit >> 32);
}

static Node *node(Ref object) { return at(object); }
static Entry *entry(Ref object) { return at(object); }

static Ref build_bottom_up(Thread *thread, int depth) {
  if (depth == 0)
    return new_node(thread);
  ROOT(thread, left, build_bottom_up(thread, depth - 1));
  ROOT(thread, right, build_bottom_up(thread, depth - 1));
  Ref tree = new_node(thread);
  store(&node(tree)->left, *left);
  store(&node(tree)->right, *right);
  return tree;
}

static void populate(Thread *thread, int depth, Ref object) {
  ROOT(thread, tree, object);
  Ref child = new_node(thread);
  store(&node(*tree)->left, child);
  child = new_node(thread);
  store(&node(*tree)->right, child);
  if (depth == 1)
    return;
  populate(thread, depth - 1, node(*tree)->left);
  populate(thread, depth - 1, node(*tree)->right);
}

static Ref build_top_down(Thread *thread, int depth) {
  ROOT(thread, tree, new_node(thread));
  populate(thread, depth, *tree);
  return *tree;
}

static uint64_t count_nodes(Ref tree) {
  return tree == NONE ? 0 : 1 + count_nodes(node(tree)->left) + count_nodes(node(tree)->right);
}

static uint64_t left_depth(Ref tree) { return tree == NONE ? 0 : 1 + left_depth(node(tree)->left); }

static uint64_t stretch(Thread *thread, int depth) {
  ROOT(thread, tree, build_bottom_up(thread, depth));
  at_peak();
  return left_depth(*tree);
}

// The shape and sizes of Ellis, Kovac and Boehm's GCBench: a large tree that dies, a tree and an array that last, and
// short-lived trees of growing depth, built both ways. The last part runs several times.
static uint64_t gcbench(Thread *thread) {
  enum { STRETCH_DEPTH = 18, LASTING_DEPTH = 16, DOUBLES = 500000, ROUNDS = 4 };
  uint64_t sum = stretch(thread, STRETCH_DEPTH + doublings);
  ROOT(thread, lasting, build_top_down(thread, LASTING_DEPTH + doublings));
  ROOT(thread, array, new_bytes(thread, DOUBLES * sizeof(double)));
  for (int i = 0; i < DOUBLES / 2; i++)
    ((double *)bytes_of(*array))[i] = 1.0 / (i + 1);
  for (int round = 0; round < ROUNDS << doublings; round++)
    for (int depth = 4; depth <= LASTING_DEPTH; depth += 2) {
      int trees = 2 << (STRETCH_DEPTH - depth);
      for (int i = 0; i < trees; i++)
        sum += left_depth(build_top_down(thread, depth));
      for (int i = 0; i < trees; i++)
        sum += left_depth(build_bottom_up(thread, depth));
    }
  return sum + count_nodes(*lasting) + (uint64_t)(1e9 * ((double *)bytes_of(*array))[1000]);
}

static uint64_t short_lived_trees(Thread *thread, int lasting_depth, int count) {
  ROOT(thread, lasting, build_bottom_up(thread, lasting_depth + doublings));
  uint64_t sum = 0;
  for (int i = 0; i < count << doublings; i++) {
    sum += left_depth(build_bottom_up(thread, 4 + i % 7));
    if (i == count / 2)
      at_peak();
  }
  return sum + count_nodes(*lasting);
}

// Small trees that die at once, beside one that lasts.
static uint64_t trees(Thread *thread) { return short_lived_trees(thread, 17, 100000); }

static uint64_t one_of_several(Thread *thread) { return short_lived_trees(thread, 15, 40000); }

// The same on four threads.
static uint64_t threads(Thread *thread) { return run_threads(thread, 4, one_of_several); }

static Ref *find_link(Ref table, uint32_t buckets, uint64_t key) {
  Ref *link = &elements(table)[key * 2654435761U % buckets];
  while (*link != NONE && entry(*link)->key != key)
    link = &entry(*link)->next;
  return link;
}

// A hash table that evicts its oldest entry. Most lookups miss, and every entry lives long enough to be promoted.
static uint64_t cache(Thread *thread) {
  const uint32_t capacity = 200000 << doublings, buckets = 1 << 18 << doublings, lookups = 6000000 << doublings;
  ROOT(thread, table, new_array(thread, buckets));
  ROOT(thread, by_age, new_array(thread, capacity));
  uint64_t random = 1;
  uint64_t sum = 0;
  for (uint32_t i = 0, oldest = 0; i < lookups; i++) {
    uint64_t key = random_below(&random, 5 * capacity);
    Ref found = *find_link(*table, buckets, key);
    if (found != NONE) {
      sum += bytes_of(entry(found)->value)[0];
      continue;
    }
    Ref evicted = elements(*by_age)[oldest];
    if (evicted != NONE) {
      store(find_link(*table, buckets, entry(evicted)->key), entry(evicted)->next);
      store(&entry(evicted)->next, NONE);
    }
    uint32_t length = 16 + key % 128;
    ROOT(thread, value, new_bytes(thread, length));
    memset(bytes_of(*value), (int)key, length);
    Ref added = new_entry(thread);
    entry(added)->key = key;
    store(&entry(added)->value, *value);
    store(find_link(*table, buckets, key), added);
    store(&elements(*by_age)[oldest], added);
    oldest = (oldest + 1) % capacity;
  }
  at_peak();
  return sum;
}

// A large array whose slots are replaced at random, with three nodes of garbage for each that is stored.
static uint64_t mutated_array(Thread *thread) {
  const uint32_t length = 1000000 << doublings, stores = 8 * length;
  ROOT(thread, array, new_array(thread, length));
  uint64_t random = 2;
  uint64_t sum = 0;
  for (uint32_t i = 0; i < length + stores; i++) {
    sum += left_depth(build_bottom_up(thread, 1));
    Ref fresh = new_node(thread);
    node(fresh)->i = (int32_t)i;
    store(&elements(*array)[i < length ? i : random_below(&random, length)], fresh);
  }
  at_peak();
  for (uint32_t i = 0; i < length; i++)
    sum += (uint64_t)node(elements(*array)[i])->i;
  return sum;
}

enum { TRIE_BITS = 4, TRIE_WIDTH = 1 << TRIE_BITS };

// Returns a trie that has the entry and shares all but one path with the old one.
static Ref trie_put(Thread *thread, Ref old_trie, int levels, uint32_t hash, uint64_t key) {
  if (levels == 0) {
    Ref leaf = new_entry(thread);
    entry(leaf)->key = key;
    return leaf;
  }
  ROOT(thread, old, old_trie);
  uint32_t branch = hash % TRIE_WIDTH;
  ROOT(thread, child,
       trie_put(thread, *old != NONE ? elements(*old)[branch] : NONE, levels - 1, hash >> TRIE_BITS, key));
  Ref copy = new_array(thread, TRIE_WIDTH);
  for (uint32_t i = 0; i < TRIE_WIDTH && *old != NONE; i++)
    store(&elements(copy)[i], elements(*old)[i]);
  store(&elements(copy)[branch], *child);
  return copy;
}

static uint64_t trie_sum(Ref trie, int levels) {
  uint64_t sum = trie != NONE && levels == 0 ? entry(trie)->key : 0;
  for (uint32_t i = 0; trie != NONE && levels > 0 && i < TRIE_WIDTH; i++)
    sum += trie_sum(elements(trie)[i], levels - 1);
  return sum;
}

// A persistent hash trie, as functional languages have, whose keys are set again and again. A few versions are kept.
static uint64_t trie(Thread *thread) {
  enum { VERSIONS = 8, PUTS_PER_VERSION = 1000 };
  const uint32_t keys = 500000 << doublings, puts = 4 * keys;
  const int levels = 5 + (doublings + TRIE_BITS - 1) / TRIE_BITS;
  ROOT(thread, versions, new_array(thread, VERSIONS));
  uint64_t random = 3;
  uint32_t latest = 0;
  for (uint32_t i = 0; i < puts; i++) {
    uint32_t key = random_below(&random, keys);
    Ref changed = trie_put(thread, elements(*versions)[latest], levels, key * 2654435761U, key);
    latest = i / PUTS_PER_VERSION % VERSIONS;
    store(&elements(*versions)[latest], changed);
  }
  at_peak();
  return trie_sum(elements(*versions)[latest], levels);
}

static const struct {
  const char *name;
  uint64_t (*run)(Thread *thread);
} workloads[] = {{"gcbench", gcbench},     {"trees", trees},     {"cache", cache},
                 {"array", mutated_array}, {"threads", threads}, {"trie", trie}};

// With no arguments, lists the workloads. With NAME, HEAP_BYTES and DOUBLINGS, runs one, and prints its checksum, its
// longest pause in microseconds and the peak resident kilobytes.
int main(int argument_count, char **arguments) {
  for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
    if (argument_count < 4) {
      puts(workloads[i].name);
    } else if (strcmp(arguments[1], workloads[i].name) == 0) {
      doublings = (int)strtol(arguments[3], NULL, 10);
      uint64_t checksum = workloads[i].run(start_heap(strtoull(arguments[2], NULL, 10)));
      struct rusage usage;
      getrusage(RUSAGE_SELF, &usage);
      printf("%zu %zu %ld\n", (size_t)checksum, (size_t)(longest_pause_nanos() / 1000), usage.ru_maxrss);
      return EXIT_SUCCESS;
    }
  }
  return argument_count < 4 ? EXIT_SUCCESS : EXIT_FAILURE;
}
