// The space lies within the VM's own data, so that code can name the VM's functions and tables by their distance. Its
// pages are shared memory that can only be read and run. To write code, they are mapped a second time for a moment,
// elsewhere, as pages that can only be read and written.
#include "gc/base/lock.h"
#include "vm/base/options.h"
#include "vm/compiler/machine_code.h"

#include <string.h>
#include <sys/mman.h>

enum {
  PAGE_BYTES = 4096,
  UNIT_COUNT = CODE_SPACE_BYTES / CODE_UNIT_BYTES,
};

uint8_t code_space[CODE_SPACE_BYTES] __attribute__((aligned(PAGE_BYTES)));
MachineCode *code_space_owners[UNIT_COUNT];
static uint32_t cursor; // The search for free units goes on from here.
static enum { UNMAPPED, MAPPED, REFUSED } state;
static Lock lock = LOCK_OF_RANK(CODE_SPACE);

static uint32_t units_of(const MachineCode *machine) { return machine->size_bytes / CODE_UNIT_BYTES + 1; }

// While it is writable, the space counts against `ulimit -d`, used or not. It stays readable for whatever scans a
// process's data for pointers, as LeakSanitizer does.
__attribute__((constructor)) static void close_space(void) { mprotect(code_space, CODE_SPACE_BYTES, PROT_READ); }

const uint8_t *code_space_take(MachineCode *machine) {
  lock_take(&lock);
  if (state == UNMAPPED)
    state = mmap(code_space, CODE_SPACE_BYTES, PROT_READ | PROT_EXEC,
                 MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0) == MAP_FAILED
                ? REFUSED
                : MAPPED;
  uint32_t wanted = units_of(machine), found = 0, end = cursor;
  for (; state == MAPPED && found < wanted && end < UNIT_COUNT; end++)
    found = code_space_owners[end] ? 0 : found + 1;
  for (uint32_t i = 0; found == wanted && i < wanted; i++)
    code_space_owners[end - 1 - i] = machine;
  cursor = found == wanted ? end : 0;
  lock_release(&lock);
  return found == wanted ? code_space + (size_t)(end - wanted) * CODE_UNIT_BYTES : NULL;
}

bool code_space_write(const MachineCode *machine, const uint8_t *bytes) {
  size_t offset = (uintptr_t)machine->start % PAGE_BYTES, size_bytes = offset + machine->size_bytes;
  uint8_t *view = mremap((void *)(machine->start - offset), 0, size_bytes, MREMAP_MAYMOVE);
  if (view == MAP_FAILED)
    return false;
  bool is_writable = mprotect(view, size_bytes, PROT_READ | PROT_WRITE) == 0;
  if (is_writable)
    memcpy(view + offset, bytes, machine->size_bytes);
  munmap(view, size_bytes);
  return is_writable;
}

void code_space_free(const MachineCode *machine) {
  uint32_t first = (uint32_t)((machine->start - code_space) / CODE_UNIT_BYTES);
  lock_take(&lock);
  memset(&code_space_owners[first], 0, units_of(machine) * sizeof(MachineCode *));
  cursor = first < cursor ? first : cursor;
  lock_release(&lock);
}
