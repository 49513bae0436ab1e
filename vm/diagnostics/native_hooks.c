// A library calls libc through its table of offsets. Each slot there that names one of the functions below is pointed
// at a hook, which calls the real one and tells the ledger. So nothing is in the way until a recording starts, and the
// VM's own allocations are never counted. The hooks stay when it ends, and then only pass the calls on.
//
// What libc does within itself is not seen. A descriptor that comes or goes unseen is put right by the ledger's audit.
#include "vm/diagnostics/native_hooks.h"

#include "gc/base/lock.h"
#include "profiler/leaks/ledger.h"
#include "vm/runtime/threads/thread.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <unistd.h>

static pid_t own_pid; // A child of vfork shares this memory, but not the descriptors.

// The stack can only be described from inside the VM.
static void acquire(HolderKind kind, uintptr_t id, uint64_t size, uint64_t weight) {
  int saved_errno = errno;
  Thread *t = thread_current();
  bool is_native = t && !gc_is_running(&t->mutator);
  if (is_native)
    thread_leave_native(t);
  ledger_acquire(is_native ? &t->mutator : NULL, kind, id, size, weight);
  if (is_native)
    thread_enter_native(t);
  errno = saved_errno;
}

static void *acquired(void *block, size_t size_bytes) {
  uint64_t weight = block && ledger_is_open() ? ledger_weigh(size_bytes) : 0;
  if (weight > 0)
    acquire(HOLDER_NATIVE, (uintptr_t)block, size_bytes, weight);
  return block;
}

static void *released(void *block) {
  if (ledger_is_open())
    ledger_release(HOLDER_NATIVE, (uintptr_t)block);
  return block;
}

static int opened(int descriptor) {
  if (descriptor >= 0 && ledger_is_open() && getpid() == own_pid)
    acquire(HOLDER_DESCRIPTORS, descriptor, 1, 1);
  return descriptor;
}

static int opened_pair(int result, const int descriptors[2]) {
  for (int i = 0; result == 0 && i < 2; i++)
    opened(descriptors[i]);
  return result;
}

static int closing(int descriptor) {
  if (ledger_is_open() && getpid() == own_pid)
    ledger_release(HOLDER_DESCRIPTORS, descriptor);
  return descriptor;
}

static void *mapped(void *start, size_t size_bytes, bool counts) {
  return start != MAP_FAILED && counts ? acquired(start, size_bytes) : start;
}

static char *acquired_string(char *string) { return acquired(string, string ? strlen(string) + 1 : 0); }
static DIR *acquired_folder(DIR *folder) { return acquired(folder, folder ? malloc_usable_size(folder) : 0); }

static DIR *opened_folder(DIR *folder) {
  opened(folder ? dirfd(folder) : -1);
  return acquired_folder(folder);
}

static FILE *opened_stream(FILE *stream) {
  opened(stream ? fileno(stream) : -1);
  return stream;
}

static int acquired_through(int error, void *const *block, size_t size_bytes) {
  acquired(error == 0 ? *block : NULL, size_bytes);
  return error;
}

static void hook_free(void *block) { free(released(block)); }

static void *hook_dlsym(void *library, const char *name);

#define HOOK(Result, name, parameters, body) \
  static Result hook_##name parameters { return body; }
#include "vm/diagnostics/native_hooks.def"

typedef struct {
  const char *name;
  void *function, *hook;
} Hook;

static const Hook HOOKS[] = {
    {"free", free, hook_free},
#ifndef TENURE_NO_TAIL_CALLS
    {"dlsym", dlsym, hook_dlsym},
#endif
#define HOOK(Result, name, ...) {#name, name, hook_##name},
#define ALIAS(alias, name) {#alias, name, hook_##name},
#include "vm/diagnostics/native_hooks.def"
};
enum { HOOK_COUNT = sizeof HOOKS / sizeof *HOOKS };

void *native_hooks_replace(void *function) {
  for (size_t i = 0; ledger_is_open() && i < HOOK_COUNT; i++)
    if (HOOKS[i].function == function)
      return HOOKS[i].hook;
  return function;
}

// Where dlsym looks depends on who calls it, so any other name is passed on by a jump, which leaves no trace of the
// hook.
__attribute__((unused)) static void *hook_dlsym(void *library, const char *name) {
  for (size_t i = 0; library != RTLD_NEXT && i < HOOK_COUNT; i++)
    if (strcmp(HOOKS[i].name, name) == 0)
      return native_hooks_replace(dlsym(library, name));
  return dlsym(library, name);
}

// ---- Patching

typedef struct {
  char *path;
  uintptr_t base, sealed_start, sealed_end; // The loader has made the pages between the last two read-only.
} Library;

typedef struct {
  unsigned long long loads; // How many libraries the process had ever loaded at the last look.
  LIST_OF(Library) libraries;
} Listing;

// libc, the dynamic linker, an allocator that replaces libc's, and the VM.
static bool is_left_alone(const struct dl_phdr_info *info) {
  const uintptr_t functions[] = {(uintptr_t)getpid, (uintptr_t)&_r_debug, (uintptr_t)malloc, (uintptr_t)is_left_alone};
  for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum; part++)
    for (size_t i = 0; part->p_type == PT_LOAD && i < sizeof functions / sizeof *functions; i++)
      if (functions[i] - (info->dlpi_addr + part->p_vaddr) < part->p_memsz)
        return true;
  return false;
}

static int list_library(struct dl_phdr_info *info, size_t, void *state) {
  Listing *listing = state;
  if (listing->libraries.count == 0 && info->dlpi_adds == listing->loads)
    return 1;
  Library library = {.base = info->dlpi_addr};
  uintptr_t page_mask = ~(uintptr_t)(getpagesize() - 1);
  for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum; part++) {
    if (part->p_type == PT_GNU_RELRO) {
      library.sealed_start = (library.base + part->p_vaddr) & page_mask;
      library.sealed_end = (library.base + part->p_vaddr + part->p_memsz) & page_mask;
    }
  }
  library.path = is_left_alone(info) ? NULL : memory_format("%s", info->dlpi_name);
  LIST_ADD(&listing->libraries, library);
  listing->loads = info->dlpi_adds;
  return 0;
}

static uintptr_t dynamic_entry(const struct link_map *map, ElfW(Sxword) tag) {
  for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == tag)
      return entry->d_un.d_val;
  return 0;
}

// Returns whether the sealed pages have been made writable, which they stay until the library is done.
static bool patch_slots(const Library *library, const struct link_map *map, ElfW(Sxword) table, ElfW(Sxword) table_size,
                        bool is_unsealed) {
  const ElfW(Sym) *symbols = (const ElfW(Sym) *)dynamic_entry(map, DT_SYMTAB);
  const char *names = (const char *)dynamic_entry(map, DT_STRTAB);
  const ElfW(Rela) *all = (const ElfW(Rela) *)dynamic_entry(map, table);
  for (size_t i = 0, count = all && symbols ? dynamic_entry(map, table_size) / sizeof *all : 0; i < count; i++) {
    const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(all[i].r_info)];
    const char *name = names + symbol->st_name;
    const Hook *hook = symbol != symbols && symbol->st_shndx == SHN_UNDEF ? HOOKS : HOOKS + HOOK_COUNT;
    while (hook < HOOKS + HOOK_COUNT && (hook->name[0] != name[0] || strcmp(hook->name, name) != 0))
      hook++;
    void **slot = (void **)(library->base + all[i].r_offset);
    // A slot among the data may have been given another value since, and one of a call may be waiting to be bound.
    if (hook == HOOKS + HOOK_COUNT || *slot == hook->hook || (table == DT_RELA && *slot != hook->function))
      continue;
    bool is_sealed = (uintptr_t)slot >= library->sealed_start && (uintptr_t)slot < library->sealed_end;
    if (is_sealed && !is_unsealed)
      is_unsealed = mprotect((void *)library->sealed_start, library->sealed_end - library->sealed_start,
                             PROT_READ | PROT_WRITE) == 0;
    if (!is_sealed || is_unsealed)
      __atomic_store_n(slot, hook->hook, __ATOMIC_RELAXED);
  }
  return is_unsealed;
}

// Opening it again waits until another thread has finished loading it, and keeps it from being unloaded meanwhile.
static void patch(const Library *library) {
  static Lock lock = LOCK_OF_RANK(LEAK_SAMPLES);
  void *handle = dlopen(*library->path ? library->path : NULL, RTLD_LAZY | RTLD_NOLOAD);
  const struct link_map *map = NULL;
  if (handle && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 && map->l_addr == library->base &&
      strchr(map->l_name, '/')) {
    lock_take(&lock);
    if (patch_slots(library, map, DT_RELA, DT_RELASZ, patch_slots(library, map, DT_JMPREL, DT_PLTRELSZ, false)))
      mprotect((void *)library->sealed_start, library->sealed_end - library->sealed_start, PROT_READ);
    lock_release(&lock);
  }
  if (handle)
    dlclose(handle);
}

static void stop_in_child(void) { ledger_opened = false; }

static void start(void) {
  own_pid = getpid();
  pthread_atfork(NULL, NULL, stop_in_child);
}

void native_hooks_install(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  static _Atomic unsigned long long loads;
  if (!ledger_is_open())
    return;
  pthread_once(&once, start);
  Listing listing = {.loads = loads};
  dl_iterate_phdr(list_library, &listing);
  for (uint32_t i = 0; i < listing.libraries.count; i++) {
    if (listing.libraries.items[i].path)
      patch(&listing.libraries.items[i]);
    free(listing.libraries.items[i].path);
  }
  free(listing.libraries.items);
  loads = listing.loads;
}
