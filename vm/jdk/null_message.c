// The message of a NullPointerException that an instruction threw (JEP 358): what failed, and what was null.
//
// It is worked out only when somebody asks. A pass over the method follows the operand stack, noting for each slot
// the instruction that pushed it. The null operand's instruction is then printed as source, and so in turn are those
// of its own operands.
#include "vm/base/options.h"
#include "vm/classfile/descriptor.h"
#include "vm/jni/entry.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/library/stack_trace.h"

#include <stdio.h>

enum {
  UNKNOWN_SOURCE = UINT16_MAX,
  MAX_DETAIL = 5,            // How many dereferences in a row are printed.
  MAX_TEXT_BYTES = 1000,     // Past this, indices are left out. They can nest without end.
  MAX_TRACKED = 1000 * 1000, // Stack slots in all states. Past this, the message says only what failed.
};

// What is known before an instruction.
typedef struct {
  uint64_t assigned; // The first 64 locals that may no longer hold the method's arguments.
  uint32_t depth;
  uint16_t sources[]; // The bci that pushed each slot.
} State;

typedef struct {
  const Method *method;
  State **states; // By bci; NULL until it is reached.
  size_t tracked;
  bool progressed;
  FILE *out;
} Analysis;

// ---- The stack effects of instructions

typedef struct {
  uint32_t pops, pushes; // In slots.
} Effect;

static uint32_t count_slots(const char *types) {
  uint32_t slots = 0;
  for (; *types; types++)
    slots += type_slot_count(type_of_descriptor(*types));
  return slots;
}

static Opcode opcode_at(const Method *method, uint32_t bci) {
  return method->bytecode[bci + (method->bytecode[bci] == OP_WIDE)];
}

static MemberRef member_at(const Method *method, uint32_t bci) {
  return constant_pool_member(method->file, read_u2(method->bytecode + bci + 1));
}

static bool is_invoke(Opcode opcode) { return opcode >= OP_INVOKEVIRTUAL && opcode <= OP_INVOKEINTERFACE; }

static Effect effect_at(const Method *method, uint32_t bci) {
  Opcode opcode = opcode_at(method, bci);
  if (opcode >= OP_GETSTATIC && opcode <= OP_PUTFIELD) {
    uint32_t size = type_slot_count(type_of_descriptor(member_at(method, bci).descriptor.bytes[0]));
    uint32_t object = opcode >= OP_GETFIELD;
    return opcode == OP_GETSTATIC || opcode == OP_GETFIELD ? (Effect){object, size} : (Effect){object + size, 0};
  }
  if (is_invoke(opcode) || opcode == OP_INVOKEDYNAMIC) {
    MethodShape shape = descriptor_shape(member_at(method, bci).descriptor);
    bool has_receiver = opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC;
    return (Effect){shape.slot_count + has_receiver, type_slot_count(shape.result_type)};
  }
  switch (opcode) {
  case OP_LDC:
  case OP_LDC_W:
  case OP_JSR:
  case OP_JSR_W: return (Effect){0, 1};
  case OP_LDC2_W: return (Effect){0, 2};
  case OP_POP: return (Effect){1, 0};
  case OP_POP2: return (Effect){2, 0};
  case OP_CHECKCAST: return (Effect){0, 0}; // The value is still what its source pushed.
  case OP_MULTIANEWARRAY: return (Effect){method->bytecode[bci + 3], 1};
  default: return (Effect){count_slots(opcode_table[opcode].pops), count_slots(opcode_table[opcode].pushes)};
  }
}

static void duplicate(State *state, uint32_t count, uint32_t below) {
  uint16_t *bottom = state->sources + state->depth - count - below;
  memmove(bottom + count, bottom, (count + below) * sizeof *bottom);
  memcpy(bottom, bottom + count + below, count * sizeof *bottom);
  state->depth += count;
}

static void execute(const Method *method, uint32_t bci, State *state) {
  Opcode opcode = opcode_at(method, bci);
  if (opcode >= OP_DUP && opcode <= OP_DUP2_X2) {
    duplicate(state, 1 + (opcode - OP_DUP) / 3, (opcode - OP_DUP) % 3);
    return;
  }
  if (opcode == OP_SWAP) {
    duplicate(state, 1, 1);
    state->depth--;
    return;
  }
  Effect effect = effect_at(method, bci);
  int32_t stored = bytecode_stored_local(method->bytecode + bci);
  if (opcode != OP_IINC && stored >= 0 && stored < 64)
    state->assigned |= (effect.pops == 2 ? UINT64_C(3) : 1) << stored;
  state->depth -= effect.pops;
  for (uint32_t i = 0; i < effect.pushes; i++)
    state->sources[state->depth++] = bci;
}

// ---- Following the control flow

static size_t state_size_bytes(uint32_t depth) { return sizeof(State) + depth * sizeof(uint16_t); }

static void flow_to(Analysis *analysis, uint32_t bci, const State *incoming) {
  State *state = analysis->states[bci];
  if (!state) {
    analysis->states[bci] = memory_allocate(1, state_size_bytes(incoming->depth));
    memcpy(analysis->states[bci], incoming, state_size_bytes(incoming->depth));
    analysis->tracked += incoming->depth;
    analysis->progressed = true;
    return;
  }
  state->assigned |= incoming->assigned;
  for (uint32_t i = 0; i < state->depth && i < incoming->depth; i++)
    if (state->sources[i] != incoming->sources[i])
      state->sources[i] = UNKNOWN_SOURCE;
}

static void flow_from(Analysis *analysis, uint32_t bci, State *scratch) {
  const Method *method = analysis->method;
  const uint8_t *code = method->bytecode;
  memcpy(scratch, analysis->states[bci], state_size_bytes(analysis->states[bci]->depth));
  execute(method, bci, scratch);
  Opcode opcode = opcode_at(method, bci);
  if (opcode_table[opcode].format == FORMAT_BRANCH)
    flow_to(analysis, bci + read_s2(code + bci + 1), scratch);
  if (opcode_table[opcode].format == FORMAT_WIDE_BRANCH)
    flow_to(analysis, bci + read_s4(code + bci + 1), scratch);
  if (opcode == OP_TABLESWITCH || opcode == OP_LOOKUPSWITCH) {
    Switch cases = bytecode_switch(code, bci);
    flow_to(analysis, bci + cases.default_offset, scratch);
    for (uint32_t i = 0; i < cases.case_count; i++)
      flow_to(analysis, bci + switch_offset(&cases, i), scratch);
  }
  bool ends = (opcode >= OP_GOTO && opcode <= OP_RETURN) || opcode == OP_ATHROW || opcode >= OP_GOTO_W;
  if (!ends)
    flow_to(analysis, bci + bytecode_length(code, bci), scratch);
}

// Sweeps the method in order until the state before `goal` is known, or cannot be.
static void analyze(Analysis *analysis, uint32_t goal) {
  const Method *method = analysis->method;
  AUTO_FREE State *scratch = memory_allocate(1, state_size_bytes(method->max_stack + 2)); // A swap needs the spare.
  flow_to(analysis, 0, scratch);
  scratch->depth = 1;
  scratch->sources[0] = UNKNOWN_SOURCE;
  for (uint32_t i = 0; i < method_handler_count(method); i++)
    flow_to(analysis, method_handler(method, i).handler_bci, scratch);
  while (analysis->progressed) {
    analysis->progressed = false;
    for (uint32_t bci = 0; bci < method->bytecode_length; bci += bytecode_length(method->bytecode, bci)) {
      if ((bci == goal && analysis->states[bci]) || analysis->tracked > MAX_TRACKED)
        return;
      if (analysis->states[bci])
        flow_from(analysis, bci, scratch);
    }
  }
}

// ---- Printing

// Leaves out the package of Object and String. In a parameter, as in HotSpot, so it does for longer names too.
static void print_type(FILE *out, const char *name, bool is_parameter) {
  size_t compared = strlen("java.lang.Object") + !is_parameter;
  bool shortened = !strncmp(name, "java.lang.Object", compared) || !strncmp(name, "java.lang.String", compared);
  fputs(shortened ? name + strlen("java.lang.") : name, out);
}

static void print_member(const Analysis *analysis, uint32_t bci) {
  MemberRef member = member_at(analysis->method, bci);
  AUTO_FREE char *class = symbol_to_dotted(constant_pool_symbol(analysis->method->file, member.class_index));
  print_type(analysis->out, class, false);
  fprintf(analysis->out, ".%.*s", SYMBOL_ARGS(member.name));
  if (member.descriptor.bytes[0] != '(')
    return;
  const char *separator = "";
  fputc('(', analysis->out);
  for (ParameterWalker p = parameter_walker_start(member.descriptor); parameter_walker_next(&p); separator = ", ") {
    AUTO_FREE char *type = descriptor_to_source(p.descriptor);
    fputs(separator, analysis->out);
    print_type(analysis->out, type, true);
  }
  fputc(')', analysis->out);
}

static void print_local(const Analysis *analysis, uint32_t bci, uint64_t assigned) {
  const Method *method = analysis->method;
  uint32_t slot = bytecode_loaded_local(method->bytecode + bci);
  Symbol name = method_local_name(method, slot, bci);
  if (name.bytes) {
    fprintf(analysis->out, "%.*s", SYMBOL_ARGS(name));
  } else if (slot >= method->argument_slots || slot >= 64 || (assigned >> slot & 1)) {
    fprintf(analysis->out, "<local%u>", slot);
  } else if (slot == 0 && !(method->flags & ACC_STATIC)) {
    fputs("this", analysis->out);
  } else {
    uint32_t number = 0, end = !(method->flags & ACC_STATIC);
    for (ParameterWalker p = parameter_walker_start(method_descriptor(method));
         end <= slot && parameter_walker_next(&p); number++)
      end += type_slot_count(p.type);
    fprintf(analysis->out, "<parameter%u>", number);
  }
}

// The instruction that pushed the operand that lies `below` slots under the top.
static uint32_t source_of(const Analysis *analysis, uint32_t bci, uint32_t below) {
  const State *state = analysis->states[bci];
  return state ? state->sources[state->depth - 1 - below] : UNKNOWN_SOURCE;
}

// Prints an operand of the instruction at `user` as an expression. Returns false, having printed nothing, if it cannot.
static bool print_operand(const Analysis *analysis, uint32_t user, uint32_t below, uint32_t detail) {
  uint32_t bci = source_of(analysis, user, below);
  if (detail == 0 || bci == UNKNOWN_SOURCE)
    return false;
  FILE *out = analysis->out;
  const uint8_t *code = analysis->method->bytecode + bci;
  Opcode opcode = opcode_at(analysis->method, bci);
  if (opcode >= OP_ILOAD && opcode <= OP_ALOAD_3) {
    print_local(analysis, bci, analysis->states[user]->assigned);
  } else if (opcode == OP_ACONST_NULL) {
    fputs("null", out);
  } else if (opcode >= OP_ICONST_M1 && opcode <= OP_ICONST_5) {
    fprintf(out, "%d", (int)opcode - OP_ICONST_0);
  } else if (opcode == OP_BIPUSH || opcode == OP_SIPUSH) {
    fprintf(out, "%d", opcode == OP_BIPUSH ? (int8_t)code[1] : read_s2(code + 1));
  } else if (opcode == OP_IALOAD || opcode == OP_AALOAD) {
    fputs(print_operand(analysis, bci, 1, detail - 1) ? "[" : "<array>[", out);
    fputs(print_operand(analysis, bci, 0, ftell(out) < MAX_TEXT_BYTES ? detail : 0) ? "]" : "...]", out);
  } else if (opcode == OP_GETFIELD) {
    const char *dot = print_operand(analysis, bci, 0, detail - 1) ? "." : "";
    fprintf(out, "%s%.*s", dot, SYMBOL_ARGS(member_at(analysis->method, bci).name));
  } else if (opcode == OP_GETSTATIC || is_invoke(opcode)) {
    print_member(analysis, bci);
  } else {
    return false;
  }
  return true;
}

// Returns false if the instruction cannot meet a null, which means that the program made the exception itself.
static bool print_action(const Analysis *analysis, uint32_t bci) {
  static const char elements[][13] = {"int", "long", "float", "double", "object", "byte/boolean", "char", "short"};
  FILE *out = analysis->out;
  Opcode opcode = opcode_at(analysis->method, bci);
  if (opcode >= OP_IALOAD && opcode <= OP_SALOAD) {
    fprintf(out, "Cannot load from %s array", elements[opcode - OP_IALOAD]);
  } else if (opcode >= OP_IASTORE && opcode <= OP_SASTORE) {
    fprintf(out, "Cannot store to %s array", elements[opcode - OP_IASTORE]);
  } else if (opcode == OP_GETFIELD || opcode == OP_PUTFIELD) {
    fprintf(out, "Cannot %s field \"%.*s\"", opcode == OP_GETFIELD ? "read" : "assign",
            SYMBOL_ARGS(member_at(analysis->method, bci).name));
  } else if (opcode == OP_MONITORENTER || opcode == OP_MONITOREXIT) {
    fprintf(out, "Cannot %s synchronized block", opcode == OP_MONITORENTER ? "enter" : "exit");
  } else if (opcode == OP_ARRAYLENGTH || opcode == OP_ATHROW) {
    fputs(opcode == OP_ATHROW ? "Cannot throw exception" : "Cannot read the array length", out);
  } else if (is_invoke(opcode) && opcode != OP_INVOKESTATIC && member_at(analysis->method, bci).name.bytes[0] != '<') {
    fputs("Cannot invoke \"", out);
    print_member(analysis, bci);
    fputc('"', out);
  } else {
    return false;
  }
  return true;
}

// The operand that must not be null is always the deepest.
static void print_cause(Analysis *analysis, uint32_t bci) {
  const Method *method = analysis->method;
  analysis->states = memory_allocate(method->bytecode_length, sizeof(State *));
  analyze(analysis, bci);
  uint32_t below = effect_at(method, bci).pops - 1, source = source_of(analysis, bci, below);
  if (source != UNKNOWN_SOURCE) {
    long action_end = ftell(analysis->out);
    fputs(is_invoke(opcode_at(method, source)) ? " because the return value of \"" : " because \"", analysis->out);
    if (print_operand(analysis, bci, below, MAX_DETAIL))
      fputs("\" is null", analysis->out);
    else
      fseek(analysis->out, action_end, SEEK_SET);
  }
  for (uint32_t i = 0; i < method->bytecode_length; i++)
    free(analysis->states[i]);
  free(analysis->states);
}

JVM_EXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv *env, jthrowable exception) {
  JNI_ENTER(env);
  uint32_t bci;
  Method *method = throwable_origin(jni_ref(exception), &bci);
  if (!options.helpful_null_messages || !method || !method->bytecode)
    return NULL;
  AUTO_FREE char *text = NULL;
  size_t length;
  Analysis analysis = {.method = method, .out = memory_stream(&text, &length)};
  if (print_action(&analysis, bci))
    print_cause(&analysis, bci);
  fclose(analysis.out);
  return JNI_MAKE(length == 0 || string_from_utf8(t, text, length, out));
}
