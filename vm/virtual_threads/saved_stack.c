// A saved stack is three objects, so the collector and every tool that reads the heap need to know nothing of it:
//
//   Continuation.tail           the chunk of its shape, shared by all stacks of that shape
//   Continuation.<references>   an Object[] of the objects that it holds, with few repeats
//   Continuation.<values>       a byte[] of numbers, seven bits to a byte: the waiter; the count of the lock records,
//                               and the object and flag of each; the shape's references; and its primitives
//
// An object's number is 1 + its index, and that of null is 0. The byte[] never changes, and so threads that do the
// same share one too: each chunk remembers the latest.
#include "vm/virtual_threads/saved_stack.h"

#include "vm/code/code.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/threads/monitor.h"
#include "vm/virtual_threads/shape.h"

enum {
  REPEAT_REACH = 16, // How many objects back a repeat is looked for.
  MOST_NUMBER_BYTES = 10,
  FEW_NUMBERS = 256,
  // A stack may have been nearly full on a thread that had more room. There is far more than this beyond the limit.
  SPARE_REGISTERS = 4096,
};

static GcRef field_of(GcRef object, JdkField field) { return field_get_reference((Handle){&object}, field); }
static const Shape *shape_in(GcRef continuation) { return shape_of(field_of(continuation, JDK_CONTINUATION_TAIL)); }

bool saved_stack_exists(GcRef continuation) { return field_of(continuation, JDK_CONTINUATION_TAIL) != GC_NULL; }

static void set_stack(Handle continuation, Handle chunk, Handle references, Handle values) {
  field_set_reference(continuation, JDK_CONTINUATION_TAIL, chunk);
  field_set_reference(continuation, JDK_CONTINUATION_REFERENCES, references);
  field_set_reference(continuation, JDK_CONTINUATION_VALUES, values);
}

void saved_stack_discard(Handle continuation) { set_stack(continuation, handle_null(), handle_null(), handle_null()); }

// ---- Storing

typedef struct {
  uint8_t *next;
  const GcRef **slots; // Roots, which follow their objects while the arrays are allocated.
  uint32_t slot_count;
} Writer;

static inline void put_number(Writer *writer, uint64_t number) {
  for (; number >= 0x80; number >>= 7)
    *writer->next++ = (uint8_t)(number | 0x80);
  *writer->next++ = (uint8_t)number;
}

static inline uint32_t number_object(Writer *writer, const GcRef *slot) {
  if (*slot == GC_NULL)
    return 0;
  for (uint32_t number = writer->slot_count; number > 0 && number + REPEAT_REACH > writer->slot_count; number--)
    if (*writer->slots[number - 1] == *slot)
      return number;
  writer->slots[writer->slot_count] = slot;
  return ++writer->slot_count;
}

static inline void put_object(Writer *writer, const GcRef *slot) { put_number(writer, number_object(writer, slot)); }

static bool share_values(Thread *t, Handle chunk, Bytes bytes, Handle values) {
  GcRef latest = LOAD(GcRef, jdk_field_address(handle_get(chunk), JDK_STACK_CHUNK_VALUES), __ATOMIC_ACQUIRE);
  handle_set(values, latest);
  if (latest != GC_NULL && (uint32_t)gc_array_length(latest) == bytes.length &&
      memcmp(array_data(latest), bytes.start, bytes.length) == 0)
    return true;
  TRY(array_of_bytes(t, bytes, values));
  field_set_reference(chunk, JDK_STACK_CHUNK_VALUES, values);
  return true;
}

bool saved_stack_store(Thread *t, Handle continuation, StackPart part, const Frame *top, Handle waiter) {
  HANDLE_SCOPE(scope, t);
  Handle chunk = handle_new(&scope), references = handle_new(&scope), values = handle_new(&scope);
  TRY(shape_find(t, part.base, top, chunk));
  const Shape *shape = shape_of(handle_get(chunk));
  uint32_t lock_count = monitor_records_since(t, part.lock_base);
  size_t count = 2 + 2 * (size_t)lock_count + shape->reference_count + shape->primitive_count;
  const GcRef *few_slots[FEW_NUMBERS];
  uint8_t few_bytes[FEW_NUMBERS * MOST_NUMBER_BYTES];
  AUTO_FREE const GcRef **many_slots = count > FEW_NUMBERS ? memory_resize(NULL, count, sizeof *many_slots) : NULL;
  AUTO_FREE uint8_t *many_bytes = count > FEW_NUMBERS ? memory_resize(NULL, count, MOST_NUMBER_BYTES) : NULL;
  uint8_t *bytes = many_bytes ? many_bytes : few_bytes;
  Writer writer = {bytes, many_slots ? many_slots : few_slots, 0};

  put_object(&writer, waiter.slot);
  put_number(&writer, lock_count);
  for (uint32_t i = part.lock_base; i < part.lock_base + lock_count; i++) {
    put_object(&writer, &t->locks.base[i].object);
    put_number(&writer, t->locks.base[i].outermost);
  }
  const Slot *registers = part.base->registers;
  for (const uint32_t *reg = shape->references; reg < shape->primitives; reg++)
    put_object(&writer, &registers[*reg].ref);
  for (const uint32_t *reg = shape->primitives, *end = reg + shape->primitive_count; reg < end; reg++)
    put_number(&writer, registers[*reg].bits);

  TRY(share_values(t, chunk, (Bytes){bytes, (uint32_t)(writer.next - bytes)}, values));
  TRY(jdk_array_new(t, JDK_OBJECT, (int32_t)writer.slot_count, references));
  GcRef *elements = array_references(handle_get(references));
  for (uint32_t i = 0; i < writer.slot_count; i++)
    elements[i] = *writer.slots[i];
  gc_write_barrier_range(elements, writer.slot_count);
  set_stack(continuation, chunk, references, values);
  return true;
}

// ---- Reading

typedef struct {
  const uint8_t *next;
  const GcRef *objects;
} Reader;

static inline uint64_t take_number(Reader *reader) {
  uint64_t number = *reader->next & 0x7f;
  for (uint32_t shift = 7; *reader->next++ & 0x80; shift += 7)
    number |= (uint64_t)(*reader->next & 0x7f) << shift;
  return number;
}

static inline GcRef take_object(Reader *reader) {
  uint64_t number = take_number(reader);
  return number ? reader->objects[number - 1] : GC_NULL;
}

static inline Reader reader_start(GcRef continuation) {
  return (Reader){array_data(field_of(continuation, JDK_CONTINUATION_VALUES)),
                  array_data(field_of(continuation, JDK_CONTINUATION_REFERENCES))};
}

// Adds the lock records to `locks`, and stops at the references.
static inline Reader read_locks(GcRef continuation, LockStack *locks) {
  Reader reader = reader_start(continuation);
  take_object(&reader);
  for (uint64_t count = take_number(&reader); count > 0; count--) {
    GcRef object = take_object(&reader);
    lock_stack_push(locks, (LockRecord){object, take_number(&reader)});
  }
  return reader;
}

GcRef saved_stack_waiter(GcRef continuation) {
  Reader reader = reader_start(continuation);
  return take_object(&reader);
}

bool saved_stack_fits(const Thread *t, GcRef continuation, const Slot *registers) {
  const Shape *shape = shape_in(continuation);
  return registers + shape->register_count <= t->stack.limit + SPARE_REGISTERS &&
         t->stack.top + 1 + shape->frame_count < (const Frame *)t->stack.base->registers; // Where the frames end.
}

void saved_stack_load(Thread *t, GcRef continuation) {
  const Shape *shape = shape_in(continuation);
  Frame *base = t->stack.top;
  Slot *registers = base->registers;
  for (uint32_t i = 1; i <= shape->frame_count; i++) {
    base[i] = shape->frames[i];
    base[i].registers = registers + shape->starts[i];
  }
  t->stack.top = base + shape->frame_count;
  Reader reader = read_locks(continuation, &t->locks);
  for (const uint32_t *reg = shape->references, *end = shape->primitives; reg < end; reg++)
    registers[*reg].bits = take_object(&reader);
  for (const uint32_t *reg = shape->primitives, *end = reg + shape->primitive_count; reg < end; reg++)
    registers[*reg].bits = take_number(&reader);
}

JavaStack saved_stack_frames(GcRef continuation) {
  Frame *frames = (Frame *)shape_in(continuation)->frames;
  return (JavaStack){.base = frames, .top = frames + shape_in(continuation)->frame_count};
}

LockStack saved_stack_locks(GcRef continuation) {
  LockStack locks = {0};
  read_locks(continuation, &locks);
  return locks;
}

// An inlined method has the registers from its locals on.
static const Method *owner_of(const Frame *frame, uint32_t reg) {
  const Scope *scope = &frame->code->scopes[code_position(frame->code, frame->ip).scope];
  while (scope->locals > reg)
    scope = &frame->code->scopes[scope->caller];
  return scope->method;
}

void saved_stack_visit(GcRef continuation, SavedRegisterVisitor *visit, void *state) {
  const Shape *shape = shape_in(continuation);
  LockStack locks = {0};
  Reader reader = read_locks(continuation, &locks);
  free(locks.base);
  for (uint32_t i = 0, frame = 1; i < shape->reference_count; i++) {
    while (frame < shape->frame_count && shape->starts[frame + 1] <= shape->references[i])
      frame++;
    GcRef object = take_object(&reader);
    if (object != GC_NULL)
      visit(state, object, owner_of(&shape->frames[frame], shape->references[i] - shape->starts[frame]));
  }
}
