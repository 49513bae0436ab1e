// Builds calls: of Java methods, of leaves, and of the C functions that stand in for the rarer steps. Those have the
// form of a Leaf too, so the back end knows one way to call C.
#include "vm/compiler/builder.h"
#include "vm/compiler/machine_code.h"
#include "vm/interpreter/interpreter.h"
#include "vm/runtime/library/leaves.h"
#include "vm/runtime/library/method_handle.h"
#include "vm/runtime/threads/monitor.h"

// ---- Steps in C. Where one declines, frames.c completes the instruction.

LEAF(evaluate) {
  result->bits = interpreter_evaluate((Operation)arguments[2].i, arguments[0].bits, arguments[1].bits);
  return true;
}

LEAF(select_method) {
  result->bits = (uintptr_t)class_select_method(class_of(arguments[0].ref), (Method *)arguments[1].bits);
  return true;
}

LEAF(enter_monitor) { return monitor_try_enter(thread_current(), arguments[0].ref); }
LEAF(exit_monitor) { return monitor_try_exit(thread_current(), arguments[0].ref); }
LEAF(decline) { return false; }

Node *build_step(Builder *b, Leaf *step, ResultKind kind, Node *first, Node *second, Node *third) {
  Node *node = build(b, IR_LEAF, kind, first, second, third);
  node->constant = (int64_t)step;
  return node;
}

// ---- Calls

// A node whose inputs are the arguments, and then `last` if that is not NULL.
static Node *build_with_arguments(Builder *b, IrOperation op, Node *last) {
  Arguments arguments;
  flow_arguments(&b->flow, b->index, &arguments);
  b->failed |= arguments.count > MAX_MACHINE_ARGUMENTS;
  Node *node = graph_node(b->g, op, b->ip->result, arguments.count + (last != NULL));
  for (uint32_t i = 0; i < arguments.count; i++) {
    Node *value = arguments.kinds[i] == RESULT_NONE ? b->g->unused : read_register(b, b->ip->a + i);
    node->in[i] = arguments.kinds[i] == RESULT_PRIMITIVE ? narrowed(b, value) : value;
  }
  if (last)
    node->in[arguments.count] = last;
  node->state = build_state_below(b, b->ip->a);
  node->kills = KILLS_ALL;
  if (b->ip->a > b->g->callee_offset)
    b->g->callee_offset = b->ip->a;
  block_insert_before(b->block, NULL, node);
  if (!may_guess(b) && b->g->code->positions[b->index].first_catch != NO_CATCH)
    build_catch(b, node);
  return node;
}

bool leaf_may_fault(const Method *method) {
  const Class *class = method->holder;
  return !class_is_in(class, JDK_JAVA_PACKAGES) || class_is_in(class, JDK_ZIP_PACKAGE) ||
         class_is_in(class, JDK_NIO_PACKAGE);
}

// A leaf that gives a result, and has neither an array nor a receiver that can change, has nothing to write to.
static bool only_reads(const Method *method) {
  Symbol descriptor = method_descriptor(method);
  bool has_fixed_receiver = method->flags & ACC_STATIC || method->holder == jdk_loaded_class(JDK_STRING) ||
                            method->holder == jdk_loaded_class(JDK_CLASS) || !method->holder->super;
  return has_fixed_receiver && class_is_in(method->holder, JDK_LANG_PACKAGE) && method->result_type != TYPE_VOID &&
         method->result_type != TYPE_LONG && !strstr(method->holder->binary_name, "reflect") &&
         !memchr(descriptor.bytes, '[', descriptor.length);
}

Node *build_leaf_call(Builder *b) {
  const Method *callee = b->ip->method;
  Node *node = build_with_arguments(b, IR_LEAF, NULL);
  node->constant = (int64_t)callee->leaf;
  node->may_fault = leaf_may_fault(callee);
  node->kills = only_reads(callee) ? 0 : KILLS_ALL;
  return node;
}

// What is loaded from a table of methods is right only for the receivers that get this far, so it stays in its place.
static Node *load_pointer(Builder *b, Node *pointer, size_t offset_bytes) {
  return build_load(b, pointer_access(pointer, offset_bytes, TYPE_LONG, ALIAS_ANY));
}

static Node *load_known_field(Builder *b, Node *object, JdkField field, BasicType type) {
  return build_load(b, object_access(object, jdk_field_offsets[field], type, ALIAS_ANY));
}

static Node *checked(Builder *b, Node *pointer) {
  build_guard(b, is_nonzero(b, pointer));
  return pointer;
}

static Node *find_itable(Builder *b, Class *interface) {
  Node *entry = build(b, IR_ITABLE, RESULT_WIDE, build_class(b, read_a(b)), NULL, NULL);
  entry->class = interface;
  return checked(b, entry);
}

static Node *linked_member(Builder *b) {
  return load_known_field(b, read_register(b, b->ip->a + b->ip->b - 1U), JDK_MEMBER_NAME_TARGET, TYPE_LONG);
}

static Node *find_callee(Builder *b) {
  const Instruction *ip = b->ip;
  bool is_static =
      ip->operation == DO_LINK_TO_STATIC || (operation_is(ip->operation, DIRECT) && ip->method->flags & ACC_STATIC);
  Node *receiver = is_static ? NULL : build_null_check(b, read_a(b));
  switch (ip->operation) {
  case DO_CALL_VIRTUAL:
    return load_pointer(b, build_class(b, receiver), offsetof(Class, vtable) + (size_t)ip->x * sizeof(Method *));
  case DO_CALL_INTERFACE: {
    if (ip->x != ip->y)
      find_itable(b, class_table[ip->y]);
    Node *methods = load_pointer(b, find_itable(b, class_table[ip->x]), offsetof(ItableEntry, methods));
    return checked(b, load_pointer(b, methods, ip->b * sizeof(Method *)));
  }
  case DO_INVOKE_BASIC: {
    Node *form = load_known_field(b, receiver, JDK_METHOD_HANDLE_FORM, TYPE_REFERENCE);
    Node *entry = load_known_field(b, form, JDK_LAMBDA_FORM_ENTRY, TYPE_REFERENCE);
    return load_known_field(b, entry, JDK_MEMBER_NAME_TARGET, TYPE_LONG);
  }
  case DO_LINK_TO_STATIC:
  case DO_LINK_TO_SPECIAL: return linked_member(b);
  case DO_LINK_TO_VIRTUAL:
    return checked(b, build_step(b, select_method, RESULT_WIDE, receiver, linked_member(b), NULL));
  case DO_CALL_PRIVATE: find_itable(b, ip->method->holder); return build_pointer(b, (uintptr_t)ip->method);
  default: return build_pointer(b, (uintptr_t)ip->method);
  }
}

static void build_call(Builder *b) {
  Node *callee = find_callee(b);
  if (b->ip->operation != DO_CALL_LEAF || b->ip->method->traits & (METHOD_BEING_REPLACED | METHOD_CHANGED))
    write_result(b, build_with_arguments(b, IR_CALL, callee));
  else if (!build_known_leaf(b))
    write_result(b, build_leaf_call(b));
}

bool build_call_instruction(Builder *b) {
  const Instruction *ip = b->ip;
  switch (ip->operation) {
  case DO_FLOAT_REMAINDER:
  case DO_DOUBLE_REMAINDER:
    write_result(b,
                 build_step(b, evaluate, ip->result, read_a(b), read_register(b, ip->b), build_int(b, ip->operation)));
    return true;
  case DO_PROFILE:
  case DO_PROFILE_EXACTLY: build_receiver_count(b); return true;
  case DO_MONITOR_ENTER:
  case DO_MONITOR_EXIT: {
    Leaf *step = ip->operation == DO_MONITOR_ENTER ? enter_monitor : exit_monitor;
    Node *node = build_step(b, step, RESULT_NONE, build_null_check(b, read_a(b)), NULL, NULL);
    node->state = build_state(b);
    node->kills = KILLS_ALL;
    return true;
  }
  case DO_NEW_MULTI_ARRAY: {
    Node *node = build_with_arguments(b, IR_LEAF, NULL);
    node->constant = (int64_t)decline;
    node->non_null = true;
    write_result(b, node);
    return true;
  }
  default:
    if (operation_is(ip->operation, NEW_FRAME))
      build_call(b);
    return operation_is(ip->operation, NEW_FRAME);
  }
}
