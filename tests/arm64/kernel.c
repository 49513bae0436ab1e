// Preloaded into every emulated program, this stands in for two things that an arm64 kernel does and qemu-user does
// not. It starts arm64 programs, by putting the emulator before them. And it has pages of PAGE_KB: mappings are aligned
// to them, lengths are rounded up to them, and an address or offset within one is an error.
#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library has reserved names.

#define NEXT(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

// ---- Starting programs

#ifndef ROOT // rules.mk gives both.
#define ROOT ""
#define CPU ""
#endif

// The programs of the host could not load this.
__attribute__((constructor)) static void hide(void) { unsetenv("LD_PRELOAD"); }

enum { MOST_ARGUMENTS = 256 };

typedef struct {
  const char *path;
  char *const *arguments;
  char *words[MOST_ARGUMENTS], real_path[PATH_MAX];
} Command;

static bool is_arm64(const char *path) {
  Elf64_Ehdr header = {0};
  int file = open(path, O_RDONLY | O_CLOEXEC);
  bool is_whole = read(file, &header, sizeof header) == sizeof header;
  close(file);
  return is_whole && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_machine == EM_AARCH64;
}

static void prepare(Command *command, const char *path, char *const *arguments) {
  *command = (Command){.path = path, .arguments = arguments};
  if (!realpath(path, command->real_path) || !is_arm64(command->real_path))
    return;
  char *start[] = {
      "qemu-aarch64",    "-cpu", CPU, "-L", ROOT, "-E", ("LD_PRELOAD=" ROOT "/kernel.so"), "-0", arguments[0],
      command->real_path};
  char **word = mempcpy(command->words, start, sizeof start);
  while (*++arguments) {
    if (word == &command->words[MOST_ARGUMENTS - 1])
      abort();
    *word++ = *arguments;
  }
  command->path = "/usr/bin/qemu-aarch64";
  command->arguments = command->words;
}

int execve(const char *path, char *const arguments[], char *const environment[]) {
  Command command;
  prepare(&command, path, arguments);
  return NEXT(execve)(command.path, command.arguments, environment);
}

int execv(const char *path, char *const arguments[]) { return execve(path, arguments, environ); }

int execvp(const char *path, char *const arguments[]) {
  return strchr(path, '/') && is_arm64(path) ? execv(path, arguments) : NEXT(execvp)(path, arguments);
}

int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, char *const arguments[], char *const environment[]) {
  Command command;
  prepare(&command, path, arguments);
  return NEXT(posix_spawn)(pid, command.path, actions, attributes, command.arguments, environment);
}

// ---- Pages

static size_t page_bytes = 4096;

__attribute__((constructor)) static void choose_pages(void) {
  const char *kilobytes = getenv("PAGE_KB");
  page_bytes = kilobytes ? strtoul(kilobytes, NULL, 10) * 1024 : page_bytes;
}

int getpagesize(void) { return (int)page_bytes; }

long sysconf(int name) {
  long value = NEXT(sysconf)(name);
  if (name == _SC_PHYS_PAGES || name == _SC_AVPHYS_PAGES)
    return value / (long)(page_bytes / 4096);
  return name == _SC_PAGESIZE ? (long)page_bytes : value;
}

static bool is_aligned(uintptr_t position) {
  if (position % page_bytes != 0)
    errno = EINVAL;
  return position % page_bytes == 0;
}

static size_t whole_pages(size_t size_bytes) { return roundup(size_bytes, page_bytes); }

void *mmap(void *address, size_t size_bytes, int access, int flags, int file, off_t offset) {
  bool is_fixed = flags & (MAP_FIXED | MAP_FIXED_NOREPLACE);
  if (!is_aligned((uintptr_t)offset) || (is_fixed && !is_aligned((uintptr_t)address)))
    return MAP_FAILED;
  size_bytes = whole_pages(size_bytes);
  uint8_t *start = NEXT(mmap)(address, size_bytes, access, flags, file, offset);
  if (start == MAP_FAILED || (uintptr_t)start % page_bytes == 0)
    return start;
  NEXT(munmap)(start, size_bytes);
  uint8_t *room = NEXT(mmap)(NULL, size_bytes + page_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED)
    return room;
  size_t head_bytes = -(uintptr_t)room % page_bytes;
  NEXT(munmap)(room, head_bytes);
  NEXT(munmap)(room + head_bytes + size_bytes, page_bytes - head_bytes);
  return NEXT(mmap)(room + head_bytes, size_bytes, access, flags | MAP_FIXED, file, offset);
}

void *mmap64(void *address, size_t size_bytes, int access, int flags, int file, off64_t offset) {
  return mmap(address, size_bytes, access, flags, file, offset);
}

int munmap(void *start, size_t size_bytes) {
  return is_aligned((uintptr_t)start) ? NEXT(munmap)(start, whole_pages(size_bytes)) : -1;
}

int mprotect(void *start, size_t size_bytes, int access) {
  return is_aligned((uintptr_t)start) ? NEXT(mprotect)(start, whole_pages(size_bytes), access) : -1;
}

int madvise(void *start, size_t size_bytes, int advice) {
  return is_aligned((uintptr_t)start) ? NEXT(madvise)(start, whole_pages(size_bytes), advice) : -1;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
