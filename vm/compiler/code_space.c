// The space lies within the VM's own data, so that code can name the VM's functions and tables by their distance. Its
// pages are shared memory that can only be read and run. To write code, they are mapped a second time for a moment,
// elsewhere, as pages that can only be read and written.
#include "gc/base/lock.h"
#include "vm/base/options.h"
#include "vm/compiler/machine_code.h"

#include <string.h>
#include <sys/mman.h>

enum {
  SPACE_BYTES = 128 << 20,
  PAGE_BYTES = 4096,
  UNIT_BYTES = 128,
  UNIT_COUNT = SPACE_BYTES / UNIT_BYTES,
};

static uint8_t room[SPACE_BYTES + PAGE_BYTES];
static MachineCode *owners[UNIT_COUNT];
static uint32_t cursor; // The search for free units goes on from here.
static enum { UNMAPPED, MAPPED, REFUSED } state;
static Lock lock = LOCK_OF_RANK(CODE_SPACE);

static uint8_t *space(void) { return room + -(uintptr_t)room % PAGE_BYTES; }
static uint32_t units_of(const MachineCode *machine) { return machine->size_bytes / UNIT_BYTES + 1; }

// While it is writable, the room counts against `ulimit -d`, used or not. It stays readable for whatever scans a
// process's data for pointers, as LeakSanitizer does.
__attribute__((constructor)) static void close_room(void) { mprotect(space(), SPACE_BYTES, PROT_READ); }

const uint8_t *code_space_take(MachineCode *machine) {
  lock_take(&lock);
  if (state == UNMAPPED)
    state = mmap(space(), SPACE_BYTES, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE,
                 -1, 0) == MAP_FAILED
                ? REFUSED
                : MAPPED;
  uint32_t wanted = units_of(machine), found = 0, end = cursor;
  for (; state == MAPPED && found < wanted && end < UNIT_COUNT; end++)
    found = owners[end] ? 0 : found + 1;
  for (uint32_t i = 0; found == wanted && i < wanted; i++)
    owners[end - 1 - i] = machine;
  cursor = found == wanted ? end : 0;
  lock_release(&lock);
  return found == wanted ? space() + (size_t)(end - wanted) * UNIT_BYTES : NULL;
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
  uint32_t first = (uint32_t)((machine->start - space()) / UNIT_BYTES);
  lock_take(&lock);
  memset(&owners[first], 0, units_of(machine) * sizeof(MachineCode *));
  cursor = first < cursor ? first : cursor;
  lock_release(&lock);
}

MachineCode *code_space_find(uintptr_t address) {
  uintptr_t offset = address - (uintptr_t)space();
  return offset < SPACE_BYTES ? owners[offset / UNIT_BYTES] : NULL;
}
