#include "tests/jfr/test_schema.h"

#include "jfr/format.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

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

// A flush appends, and then rewrites the chunk's header. A kill may come after any byte of the first step.
Test(writer, keeps_the_last_flush_when_killed_during_the_next) {
  JfrWriter *writer = jfr_writer_open(test_path(), &test_schema, 0);
  add_notes(writer, 0, 10);
  cr_assert(jfr_writer_flush(writer));
  off_t flushed_bytes = (off_t)test_file_bytes();
  int file = open(test_path(), O_RDWR);
  JfrChunkHeader header;
  cr_assert_eq(pread(file, &header, sizeof header, 0), sizeof header);
  add_notes(writer, 10, 20);
  cr_assert(jfr_writer_flush(writer));
  jfr_writer_close(writer);
  cr_assert_eq(pwrite(file, &header, sizeof header, 0), sizeof header);

  for (off_t size_bytes = (off_t)test_file_bytes(); size_bytes > flushed_bytes; size_bytes--) {
    cr_assert_eq(ftruncate(file, size_bytes), 0);
    Notes notes = read_notes();
    cr_assert(notes.result.status == JFR_READ_PARTIAL && notes.count == 10);
  }
  close(file);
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
