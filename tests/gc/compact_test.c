// Full collections, and the limits of the heap.
#include "gc/blocks.h"
#include "tests/gc/test_heap.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

Test(compact, slides_the_living_together) {
  test_start((GcConfig){.young_bytes = (size_t)32 * MB, .workers = 3}, true);
  for (size_t i = 0; i < 100000; i++) {
    new_bytes((int32_t)(i % 300));
    grow_list(&roots[0], 1);
  }
  weak_roots[0] = roots[0];
  weak_roots[1] = new_node(0);
  GcRef before = roots[0];

  gc_collect(&mutator, GC_FULL, GC_CAUSE_LAST_RESORT);

  cr_assert_lt(roots[0], before);
  cr_assert_eq(node(node(roots[0])->next) + 1, node(roots[0]));
  cr_assert_eq(checked_length(roots[0]), 100000);
  cr_assert_eq(last_full.after.used_bytes, 100000 * sizeof(Node));
  cr_assert(weak_roots[0] == roots[0] && weak_roots[1] == GC_NULL);
}

Test(compact, moves_nothing_when_neighbours_died_together) {
  test_start((GcConfig){.young_bytes = (size_t)32 * MB}, true);
  grow_list(&roots[0], 100000);
  grow_list(&roots[1], 100000);
  GcRef before = roots[1];
  roots[0] = GC_NULL;
  collect_full();
  cr_assert_eq(roots[1], before);
  cr_assert_eq(last_full.after.used_bytes, 100000 * sizeof(Node));
}

Test(compact, updates_a_huge_array_of_references) {
  enum { LENGTH = 400000 };
  test_start((GcConfig){.workers = 2}, true);
  roots[0] = new_array(LENGTH);
  for (size_t i = 0; i < LENGTH; i++) {
    GcRef element = new_node(i);
    gc_store(&elements(roots[0])[i], element);
  }
  for (size_t i = 0; i < LENGTH; i += 2)
    elements(roots[0])[i] = GC_NULL;
  collect_full();
  size_t wrong = 0;
  for (size_t i = 1; i < LENGTH; i += 2)
    wrong += node(elements(roots[0])[i])->value != i;
  cr_assert_eq(wrong, 0);
}

static int32_t length_at(size_t index) { return (int32_t)(index * 37 % (index % 50 == 0 ? 40000 : 700)); }

// The lengths put pinned objects at every place in a chunk, behind gaps, objects that slide and each other.
Test(compact, slides_between_pins) {
  enum { COUNT = 12000, PIN_EVERY = 7 };
  static GcRef pinned[COUNT];
  test_start((GcConfig){.young_bytes = (size_t)32 * MB, .workers = 3}, true);
  roots[0] = new_array(COUNT);
  for (size_t i = 0; i < COUNT; i++) {
    GcRef bytes = new_bytes(length_at(i));
    memset(gc_array_elements(bytes), (uint8_t)i, (size_t)length_at(i));
    gc_store(&elements(roots[0])[i], i % 3 != 0 && i % 1000 < 900 ? bytes : GC_NULL);
    if (i % PIN_EVERY == 0 && i % 2000 < 1500)
      gc_pin(pinned[i] = bytes);
  }
  GcRef last = elements(roots[0])[COUNT - 101];

  gc_collect(&mutator, GC_FULL, GC_CAUSE_LAST_RESORT);

  cr_assert_lt(elements(roots[0])[COUNT - 101], last);
  size_t wrong = 0;
  for (size_t i = 0; i < COUNT; i++) {
    GcRef bytes = elements(roots[0])[i] != GC_NULL ? elements(roots[0])[i] : pinned[i];
    wrong += pinned[i] != GC_NULL && bytes != pinned[i];
    for (int32_t at = 0; bytes != GC_NULL && at < length_at(i); at++)
      wrong += ((const uint8_t *)gc_array_elements(bytes))[at] != (uint8_t)i;
  }
  cr_assert_eq(wrong, 0);
}

// Nothing may write back even what it has just read there, since native code may write in between.
Test(compact, does_not_write_to_a_pinned_array) {
  size_t page_bytes = (size_t)getpagesize();
  test_start((GcConfig){.young_bytes = (size_t)32 * MB}, false);
  grow_list(&roots[0], 1000);
  roots[0] = GC_NULL;
  GcRef bytes = new_bytes((int32_t)(GC_LARGE_BYTES + 2 * page_bytes + 8));
  gc_pin(bytes);
  uint8_t *last_page = gc_address(bytes);
  last_page += gc_object_size_bytes(bytes) - 1;
  last_page -= (uintptr_t)last_page % page_bytes;
  cr_assert_eq(mprotect(last_page - page_bytes, 2 * page_bytes, PROT_READ), 0);
  gc_collect(&mutator, GC_FULL, GC_CAUSE_LAST_RESORT);
  cr_assert_eq(last_full.after.used_bytes, gc_object_size_bytes(bytes));
}

static size_t fill_with(int32_t length) {
  size_t live_bytes = 0;
  for (GcRef link; (link = gc_allocate(&mutator, node_type)) != GC_NULL;) {
    gc_store(&node(link)->next, roots[0]);
    roots[0] = link;
    GcRef bytes = gc_allocate_array(&mutator, bytes_type, length);
    if (bytes == GC_NULL)
      break;
    gc_store(&node(roots[0])->other, bytes);
    live_bytes += sizeof(Node) + gc_object_size_bytes(bytes);
  }
  roots[0] = GC_NULL;
  return live_bytes;
}

static void check_capacity(size_t young_bytes) {
  static const int32_t lengths[] = {0, 1000, 5000, 9000, 17000, 33000, 66000, 200000, 1100000};
  test_start((GcConfig){.max_heap_bytes = (size_t)16 * MB, .young_bytes = young_bytes}, false);
  for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
    size_t live_bytes = fill_with(lengths[i]);
    cr_assert(live_bytes >= (size_t)16 * MB / 100 * 90 && live_bytes <= (size_t)16 * MB,
              "%zu bytes fit, in arrays of %d", live_bytes, lengths[i]);
  }
  cr_assert_neq(gc_allocate_array(&mutator, bytes_type, 15 * MB), GC_NULL);
  cr_assert_eq(gc_allocate_array(&mutator, bytes_type, INT32_MAX), GC_NULL);
}

Test(compact, fits_nine_tenths_of_the_heap_in_objects_of_any_size) { check_capacity(0); }
Test(compact, fits_as_much_with_a_large_young_generation) { check_capacity((size_t)12 * MB); }
Test(compact, fits_as_much_with_a_tiny_young_generation) { check_capacity((size_t)256 * KB); }

static size_t resident_bytes(GcRange range) {
  static unsigned char pages[MB];
  size_t page_count = (size_t)(range.end - range.first) * GC_ALIGNMENT_BYTES / (size_t)getpagesize();
  cr_assert_eq(mincore(gc_address(range.first), page_count * (size_t)getpagesize(), pages), 0);
  size_t resident = 0;
  for (size_t i = 0; i < page_count; i++)
    resident += pages[i] & 1U;
  return resident * (size_t)getpagesize();
}

Test(compact, gives_memory_back_after_a_peak_and_zeroes_what_it_keeps) {
  test_start((GcConfig){.max_heap_bytes = (size_t)256 * MB, .young_bytes = (size_t)4 * MB}, false);
  for (size_t i = 0; i < TEST_ROOTS; i++) {
    roots[i] = new_bytes(8 * MB);
    memset(gc_array_elements(roots[i]), 1, (size_t)8 * MB);
  }
  GcRange range = gc_heap_range();
  cr_assert_geq(resident_bytes(range), (size_t)128 * MB);
  memset(roots, 0, sizeof roots);
  collect_full();
  cr_assert_lt(resident_bytes(range), (size_t)24 * MB);
  cr_assert_null(memchr(gc_array_elements(new_bytes(100 * MB)), 1, (size_t)100 * MB));
}

Test(compact, has_memory_ready_ahead_of_a_growing_heap_and_gives_that_back_too, .timeout = 60) {
  test_start((GcConfig){.max_heap_bytes = (size_t)512 * MB, .initial_heap_bytes = (size_t)512 * MB, .workers = 2},
             false);
  grow_list(&roots[0], (size_t)80 * MB / sizeof(Node));
  GcRef end = gc_heap_range().end;
  GcRange ahead = {end, end + 64 * MB / GC_ALIGNMENT_BYTES};
  while (resident_bytes(ahead) < (size_t)3 * MB) // It ends on a huge page, up to one and a refill short of 6 MB.
    usleep(1000);
  cr_assert_leq(resident_bytes(ahead), (size_t)8 * MB);
  gc_stop_world(&mutator);
  gc_blocks_trim(0);
  gc_resume_world();
  cr_assert_leq(resident_bytes(ahead), (size_t)2 * MB);
  cr_assert_eq(checked_length(roots[0]), (size_t)80 * MB / sizeof(Node));
}

Test(compact, has_no_memory_ready_beyond_the_maximum_while_there_is_a_hole_to_fill) {
  test_start((GcConfig){.max_heap_bytes = (size_t)128 * MB, .initial_heap_bytes = (size_t)128 * MB, .workers = 2},
             false);
  roots[1] = new_bytes(60 * MB);
  roots[2] = new_bytes(60 * MB);
  gc_pin(roots[2]);
  roots[1] = GC_NULL;
  collect_full();
  gc_stop_world(&mutator);
  gc_blocks_trim(0);
  gc_resume_world();
  GcRef maximum = gc_heap_range().first + 128 * MB / GC_ALIGNMENT_BYTES;
  grow_list(&roots[0], (size_t)40 * MB / sizeof(Node));
  cr_assert_eq(resident_bytes((GcRange){maximum, maximum + 32 * MB / GC_ALIGNMENT_BYTES}), 0);
}

Test(compact, works_in_the_child_of_a_fork, .timeout = 60) {
  test_start((GcConfig){.workers = 3}, false);
  grow_list(&roots[0], 500000);
  gc_collect(&mutator, GC_FULL, GC_CAUSE_LAST_RESORT);
  usleep(10000); // The helpers are most in the way when they have gone to sleep.
  pid_t child = fork();
  if (child == 0) {
    alarm(50);
    for (size_t i = 0; i < 5; i++)
      gc_collect(&mutator, GC_FULL, GC_CAUSE_LAST_RESORT);
    _exit(last_full.after.used_bytes == 500000 * sizeof(Node) ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  cr_assert_eq(status, 0);
}

Test(compact, gives_memory_back_when_the_program_falls_idle, .timeout = 60) {
  test_start((GcConfig){.max_heap_bytes = (size_t)512 * MB}, false);
  roots[0] = new_bytes(100 * MB);
  memset(gc_array_elements(roots[0]), 1, (size_t)100 * MB);
  GcRange range = gc_heap_range();
  roots[0] = GC_NULL;
  while (last_full.cause != GC_CAUSE_IDLE) {
    usleep(10000);
    gc_collect_if_idle(&mutator);
  }
  cr_assert_lt(resident_bytes(range), (size_t)8 * MB);
}

Test(compact, is_started_by_memory_outside_the_heap) {
  test_start((GcConfig){0}, true);
  gc_note_external_bytes((ptrdiff_t)100 * MB);
  grow_list(&roots[0], 10000);
  cr_assert_eq(last_full.cause, GC_CAUSE_EXTERNAL_MEMORY);
  cr_assert_eq(gc_statistics().collections[GC_FULL], 1);
}
