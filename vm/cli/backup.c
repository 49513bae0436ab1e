// The file is copied and not moved aside, so that its links and its owner stay, and no end of the command leaves
// litter.
#include "vm/cli/backup.h"

#include "profiler/text.h"
#include "vm/cli/child.h"
#include "vm/cli/command.h"

#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static bool copy(int from, int to) {
  struct stat status;
  if (from < 0 || to < 0 || fstat(from, &status) != 0)
    return false;
  ssize_t count;
  for (off_t offset = 0; (count = sendfile(to, from, &offset, INT_MAX)) > 0;)
    continue;
  futimens(to, (struct timespec[]){status.st_atim, status.st_mtim});
  return count == 0;
}

int backup_take(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0)
    return BACKUP_NO_FILE;
  if (!S_ISREG(status.st_mode))
    return BACKUP_NOT_REGULAR;
  AUTO_FREE char *name = memory_format("%s/backup", child_temporary_folder());
  int file = open(path, O_RDONLY | O_CLOEXEC), backup = open(name, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (unlink(name) != 0 || !copy(file, backup))
    err(EXIT_TROUBLE, "cannot keep a copy of %s until the program has started (TMPDIR chooses the place)",
        text_safe(path).chars);
  close(file);
  return backup;
}

bool backup_write(int from, const char *path) {
  int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
  return copy(from, file) && close(file) == 0;
}

void backup_restore(int backup, const char *path) {
  if (backup == BACKUP_NO_FILE)
    unlink(path);
  else if (backup != BACKUP_NOT_REGULAR && !backup_write(backup, path))
    warn("cannot put back what %s held", text_safe(path).chars);
}
