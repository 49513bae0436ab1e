// What the compiler tells those who tune it: a line for each compilation, a disassembly, and names for `perf`.
#include "gc/base/memory.h"
#include "vm/base/console.h"
#include "vm/base/options.h"
#include "vm/compiler/machine_code.h"
#include "vm/runtime/classes/class.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

// perf looks for this file by itself: see tools/perf/Documentation/jit-interface.txt in Linux.
static void add_to_perf_map(const MachineCode *machine, const char *name) {
  AUTO_FREE char *path = memory_format("/tmp/perf-%d.map", getpid());
  int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
  if (file < 0)
    return;
  dprintf(file, "%" PRIxPTR " %" PRIx32 " %s\n", (uintptr_t)machine->start, machine->size_bytes, name);
  close(file);
}

static void disassemble(const MachineCode *machine, FILE *out) {
  char path[] = "/tmp/tenure-code-XXXXXX", line[256];
  int file = mkostemp(path, O_CLOEXEC);
  AUTO_FREE char *command = memory_format("objdump -D -b binary -m i386:x86-64 -M intel --no-show-raw-insn "
                                          "--adjust-vma=%p %s | tail -n +8",
                                          (const void *)machine->start, path);
  FILE *listing =
      write(file, machine->start, machine->size_bytes) > 0 ? popen(command, "re") : NULL; // NOLINT(cert-env33-c)
  while (listing && fgets(line, sizeof line, listing))
    fputs(line, out);
  if (listing)
    pclose(listing);
  close(file);
  unlink(path);
}

void machine_code_print(const MachineCode *machine, uint32_t index, int64_t nanos) {
  if (!options.print_compilation && !options.print_assembly && !options.perf_map)
    return;
  const Method *method = machine->code->method;
  AUTO_FREE char *name = memory_format("%s.%.*s%.*s@%" PRIu32, method->holder->binary_name,
                                       SYMBOL_ARGS(method_name(method)), SYMBOL_ARGS(method_descriptor(method)), index);
  if (options.perf_map)
    add_to_perf_map(machine, name);
  if (!options.print_compilation && !options.print_assembly)
    return;
  FILE *out = console_out();
  flockfile(out);
  fprintf(out, "machine code of %s: %" PRIu32 " bytes, %" PRIu32 " of tables, in %" PRId64 " us\n", name,
          machine->size_bytes, machine->table_bytes, nanos / 1000);
  if (options.print_assembly)
    disassemble(machine, out);
  fflush(out);
  funlockfile(out);
}
