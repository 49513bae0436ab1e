// One mapping holds the frames and, after them, the registers. A callee's registers overlap its caller's, so that the
// arguments need no copying, and every frame starts at least one register after the one before, or two for the pair
// of a call from C. There can thus be no more frames than registers, and one comparison guards both.
#include "vm/runtime/threads/java_stack.h"

#include "vm/runtime/classes/class.h"
#include "vm/runtime/threads/reference_map.h"
#include "vm/runtime/upcalls.h"

#include <sys/mman.h>

bool java_stack_create(JavaStack *stack, size_t size_bytes) {
  size_t register_count = size_bytes / sizeof(Slot);
  // A frame at the limit may yet be split into those of the methods inlined in it.
  size_t frame_count = register_count + 10 + MAX_OPTIMIZED_REGISTERS;
  size_t mapped_bytes = frame_count * sizeof(Frame) + (register_count + MAX_REGISTERS + 1) * sizeof(Slot);
  Frame *frames =
      mmap(NULL, mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (frames == MAP_FAILED)
    return false;
  frames->registers = (Slot *)(frames + frame_count);
  stack->top = stack->base = frames;
  stack->limit = frames->registers + register_count;
  stack->mapped_bytes = mapped_bytes;
  return true;
}

void java_stack_destroy(JavaStack *stack) { munmap(stack->base, stack->mapped_bytes); }

FrameWalker frame_walker_start(const JavaStack *stack) {
  return (FrameWalker){.frame = stack->top + 1, .base = stack->floor ? stack->floor : stack->base, .scope = NO_SCOPE};
}

bool frame_walker_next(FrameWalker *walker) {
  const Scope *inner = walker->scope == NO_SCOPE ? NULL : &walker->frame->code->scopes[walker->scope];
  if (inner && inner->caller != NO_SCOPE) {
    walker->scope = inner->caller;
    walker->bci = inner->caller_bci;
  } else {
    walker->scope = NO_SCOPE;
    do {
      if (walker->frame - 1 == walker->base)
        return false;
    } while (!(--walker->frame)->code);
    Position position = code_position(walker->frame->code, walker->frame->ip);
    walker->scope = position.scope;
    walker->bci = position.bci;
  }
  walker->method = walker->frame->code->scopes[walker->scope].method;
  return true;
}

void java_stack_visit_classes(const Frame *frame, StackRootVisitor *visitor) {
  const Scope *scopes = frame->code->scopes;
  for (int32_t i = code_position(frame->code, frame->ip).scope; i != NO_SCOPE; i = scopes[i].caller)
    if (!scopes[i].method->holder->permanent)
      visitor->visit(visitor, &(GcRef){class_mirror(scopes[i].method->holder)}, scopes[i].method);
  for (const Scope *scope = scopes; scope < scopes + frame->code->scope_count; scope++)
    if (scope->held)
      visitor->visit(visitor, &(GcRef){class_mirror(scope->method->holder)}, frame->code->method);
}

void java_stack_visit_roots(JavaStack *stack, StackRootVisitor *visitor) {
  for (const Frame *frame = stack->base + 1; frame <= stack->top; frame++) {
    if (!frame->code)
      continue;
    size_t own = frame == stack->top ? MAX_REGISTERS : (size_t)(frame[1].registers - frame->registers);
    if (frame->machine)
      compiler_visit_frame(frame, visitor);
    else
      reference_map_visit(frame, own, visitor);
    if (frame->code->has_unloadable_scope)
      java_stack_visit_classes(frame, visitor);
  }
}
