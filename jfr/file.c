// A file's start cannot be cut off in place, so the rest is copied to a new file, which then takes the name.
//
// A recording's file is locked for as long as it is open. That tells a second process with the same file name, as a
// child that inherits JAVA_TOOL_OPTIONS has, to put a new file in its place instead of writing into the same one.
#include "jfr/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FLAGS = O_RDWR | O_CREAT | O_CLOEXEC, NEW_FILE_MODE = S_IRUSR | S_IWUSR };

static bool close_after_failure(int descriptor) {
  int error = errno;
  close(descriptor);
  errno = error;
  return false;
}

// Makes a file whose name is `prefix` and a unique ending, and stores the name.
static int create_unique(const char *prefix, char name[PATH_MAX]) {
  if (snprintf(name, PATH_MAX, "%s.XXXXXX", prefix) >= PATH_MAX) {
    errno = ENAMETOOLONG;
    return -1;
  }
  return mkostemp(name, O_CLOEXEC);
}

static int create_unnamed(void) {
  const char *folder = getenv("TMPDIR");
  char prefix[PATH_MAX], name[PATH_MAX];
  snprintf(prefix, sizeof prefix, "%s/tenure-recording", folder && *folder ? folder : P_tmpdir);
  int descriptor = create_unique(prefix, name);
  if (descriptor >= 0)
    unlink(name);
  return descriptor;
}

static int create_named(const char *path) {
  int descriptor = open(path, OPEN_FLAGS, NEW_FILE_MODE);
  struct stat status;
  if (descriptor < 0 || fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
    return descriptor;
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor);
    return unlink(path) == 0 ? create_named(path) : -1;
  }
  return ftruncate(descriptor, 0) == 0 || close_after_failure(descriptor) ? descriptor : -1;
}

bool jfr_file_create(JfrFile *file, const char *path) {
  *file = (JfrFile){.descriptor = path ? create_named(path) : create_unnamed()};
  if (file->descriptor < 0)
    return false;
  file->path = path ? realpath(path, NULL) : NULL;
  return true;
}

void jfr_file_close(JfrFile *file) {
  int error = errno;
  close(file->descriptor);
  free(file->path);
  errno = error;
}

// Moves `offset` past what it writes, and uses up the pieces.
static bool write_all(int descriptor, uint64_t *offset, struct iovec *pieces, int count) {
  while (count > 0) {
    ssize_t written = pwritev(descriptor, pieces, count, (off_t)*offset);
    if (written < 0) {
      if (errno == EINTR)
        continue;
      return false;
    }
    *offset += written;
    for (; count > 0 && (size_t)written >= pieces->iov_len; pieces++, count--)
      written -= (ssize_t)pieces->iov_len;
    if (count > 0)
      *pieces = (struct iovec){(char *)pieces->iov_base + written, pieces->iov_len - written};
  }
  return true;
}

bool jfr_file_append(JfrFile *file, struct iovec *pieces, int count) {
  uint64_t end = file->size_bytes;
  if (write_all(file->descriptor, &end, pieces, count)) {
    file->size_bytes = end;
    return true;
  }
  int error = errno;
  if (end == file->size_bytes || ftruncate(file->descriptor, (off_t)file->size_bytes) == 0)
    errno = error;
  return false;
}

bool jfr_file_overwrite(const JfrFile *file, uint64_t offset, struct iovec piece) {
  return write_all(file->descriptor, &offset, &piece, 1);
}

static bool copy_from(const JfrFile *file, uint64_t start, int target) {
  for (off_t offset = (off_t)start; (uint64_t)offset < file->size_bytes;) {
    ssize_t copied = sendfile(target, file->descriptor, &offset, file->size_bytes - offset);
    if (copied == 0)
      errno = ENODATA; // Somebody has truncated it.
    if (copied <= 0 && errno != EINTR)
      return false;
  }
  return true;
}

static bool is_at(const JfrFile *file, const char *path, struct stat *status) {
  struct stat own;
  return path && fstat(file->descriptor, &own) == 0 && stat(path, status) == 0 && own.st_dev == status->st_dev &&
         own.st_ino == status->st_ino;
}

bool jfr_file_drop_start(JfrFile *file, uint64_t offset) {
  struct stat status;
  bool named = is_at(file, file->path, &status);
  if (named && !S_ISREG(status.st_mode)) {
    file->size_bytes -= offset; // A device such as /dev/null is not ours to replace.
    return true;
  }
  char name[PATH_MAX];
  int fresh = named ? create_unique(file->path, name) : create_unnamed();
  if (fresh < 0)
    return false;
  flock(fresh, LOCK_EX);
  if (!copy_from(file, offset, fresh) || (named && (fchmod(fresh, status.st_mode) || rename(name, file->path)))) {
    if (named)
      unlink(name);
    return close_after_failure(fresh);
  }
  close(file->descriptor);
  file->descriptor = fresh;
  file->size_bytes -= offset;
  return true;
}

bool jfr_file_copy(const JfrFile *file, const char *path) {
  struct stat status;
  if (is_at(file, path, &status))
    return true;
  int target = create_named(path);
  if (target < 0)
    return false;
  return copy_from(file, 0, target) ? close(target) == 0 : close_after_failure(target);
}
