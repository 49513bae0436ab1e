#include "tests/jfr/test_schema.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <signal.h>
#include <sys/resource.h>

Test(writer, leaves_a_complete_file_after_each_flush) {
  JfrWriter *writer = jfr_writer_open(test_path(), &test_schema, 0);
  for (int64_t count = 0; count < 50; count += 10) {
    Notes notes = read_notes();
    cr_assert_eq(notes.result.status, JFR_READ_COMPLETE, "%s", notes.result.problem);
    cr_assert_eq(notes.count, count);
    add_notes(writer, count, count + 10);
    cr_assert(jfr_writer_flush(writer));
  }
  jfr_writer_close(writer);
}

Test(writer, loses_nothing_between_chunks) {
  write_notes(400000, 0);

  Notes notes = read_notes();
  cr_assert_geq(notes.result.chunk_count, 3);
  cr_assert_eq(notes.first, 0);
  cr_assert_eq(notes.count, 400000);
}

Test(writer, keeps_the_newest_events_within_the_size_limit) {
  enum { LIMIT_BYTES = 200000 };
  JfrWriter *writer = jfr_writer_open(test_path(), &test_schema, LIMIT_BYTES);
  for (int64_t count = 0; count < 50000; count += 500) {
    add_notes(writer, count, count + 500);
    cr_assert(jfr_writer_flush(writer));
    cr_assert_leq(test_file_bytes(), LIMIT_BYTES);
  }
  jfr_writer_close(writer);

  Notes notes = read_notes();
  cr_assert_geq(test_file_bytes(), LIMIT_BYTES / 2);
  cr_assert_eq(notes.result.status, JFR_READ_COMPLETE);
  cr_assert_eq(notes.first + notes.count, 50000);
}

Test(writer, keeps_the_last_flush_when_the_disk_fills) {
  JfrWriter *writer = jfr_writer_open(test_path(), &test_schema, 0);
  add_notes(writer, 0, 10);
  cr_assert(jfr_writer_flush(writer));
  add_notes(writer, 10, 1000);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){test_file_bytes() + 100, RLIM_INFINITY});

  bool flushed = jfr_writer_flush(writer);
  int error = errno;

  cr_assert(!flushed && error == EFBIG);
  jfr_writer_close(writer);
  Notes notes = read_notes();
  cr_assert_eq(notes.result.status, JFR_READ_COMPLETE);
  cr_assert_eq(notes.count, 10);
}

Test(writer, refuses_a_path_that_cannot_be_written) {
  cr_assert(!jfr_writer_open("/nonexistent/a.jfr", &test_schema, 0) && errno == ENOENT);
  cr_assert(!jfr_writer_open("/dev/full", &test_schema, 0) && errno == ENOSPC);
}

Test(writer, does_not_share_a_file_with_an_earlier_writer) {
  JfrWriter *earlier = jfr_writer_open(test_path(), &test_schema, 0);
  write_notes(5, 0);

  add_notes(earlier, 100, 200);
  cr_assert(jfr_writer_flush(earlier));

  jfr_writer_close(earlier);
  Notes notes = read_notes();
  cr_assert_eq(notes.result.status, JFR_READ_COMPLETE);
  cr_assert_eq(notes.count, 5);
}

Test(writer, copies_a_file_that_has_no_name) {
  JfrWriter *writer = jfr_writer_open(NULL, &test_schema, 1);
  add_notes(writer, 0, 20000);
  cr_assert(jfr_writer_flush(writer) && jfr_writer_copy(writer, test_path()));
  jfr_writer_close(writer);

  Notes notes = read_notes();
  cr_assert_gt(notes.first, 0);
  cr_assert_eq(notes.first + notes.count, 20000);
}
