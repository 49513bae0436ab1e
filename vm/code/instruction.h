// One instruction of register code.
//
// Operands are registers of the frame. An instruction that has a result stores it in register d and also leaves it in
// the *accumulator*, a machine register, from which the instructions just after it can take it without waiting for
// memory. An instruction's *form* says where each operand comes from, and each form has a handler of its own.
#pragma once

#include "vm/base/types.h"

typedef struct Instruction Instruction;
typedef struct ReceiverRows ReceiverRows;

// Runs the instruction at `ip`, and then jumps to the next handler. The accumulator is there twice, so that doubles
// need not leave the floating-point unit; `double_accumulator` is valid only after an operation that GIVES_DOUBLE.
typedef void Handler(const Instruction *ip, Slot *registers, Thread *t, uint64_t accumulator,
                     double double_accumulator);

typedef enum __attribute__((packed)) {
#define OPERATION(name, ...) DO_##name,
#include "vm/code/operations.def"
#undef OPERATION
  OPERATION_COUNT
} Operation;

typedef enum __attribute__((packed)) {
  FORM_R,  // All operands are in registers.
  FORM_A,  // a is in the accumulator,
  FORM_B,  // or b is,
  FORM_D,  // or d, as the value to store.
  FORM_I,  // b is the immediate.
  FORM_AI, // Both A and I.
  FORM_K,  // d, as the value to store, is y.
  FORM_S,  // a is the mirror of class x, which holds the static fields.
  FORM_SB, // Both S and B.
  FORM_N,  // b is the index itself, as in an array's initializer.
  FORM_ND, // Both N and D.
  FORM_NK, // Both N and K.
  FORM_COUNT
} Form;

// The sets of forms that operations.def names. Each applies `EACH` to an operation and every form that it has.
#define FORMS_DATA(EACH, name)
#define FORMS_NULLARY(EACH, name) EACH(name, R)
#define FORMS_UNARY(EACH, name) EACH(name, R) EACH(name, A)
#define FORMS_BINARY(EACH, name) EACH(name, R) EACH(name, A) EACH(name, B) EACH(name, I) EACH(name, AI)
#define FORMS_RESULT(EACH, name) EACH(name, R) EACH(name, B) EACH(name, I)
#define FORMS_GET(EACH, name) EACH(name, R) EACH(name, A) EACH(name, S)
#define FORMS_PUT(EACH, name) FORMS_BINARY(EACH, name) EACH(name, S) EACH(name, SB)
#define FORMS_STORE(EACH, name) \
  EACH(name, R) EACH(name, A) EACH(name, B) EACH(name, D) EACH(name, K) EACH(name, N) EACH(name, ND) EACH(name, NK)

typedef enum {
  USES_A = 1 << 0,
  USES_B = 1 << 1,
  USES_D = 1 << 2,
  USES_PAIR = 1 << 3,      // The two registers in the immediate.
  USES_ARGUMENTS = 1 << 4, // Consecutive registers from a.
  PURE = 1 << 5,           // Has no effect but its result.
  FOLDS = 1 << 6,          // Depends on nothing but its operands.
  COMMUTES = 1 << 7,
  BRANCHES = 1 << 8,
  ENDS = 1 << 9,         // Control never comes to the next instruction.
  LEAVES = 1 << 10,      // Its handler never runs straight on into the next instruction.
  NEW_FRAME = 1 << 11,   // Gives the registers from a upward to a callee.
  HOLDS_CLASS = 1 << 12, // x is a class that may unload before the code does.
  TAKES_DOUBLES = 1 << 13,
  GIVES_DOUBLE = 1 << 14,
  DIRECT = 1 << 15,     // Calls exactly `method`.
  DISPATCHED = 1 << 16, // Calls what the receiver's class selects. A call that is neither follows a method handle.
  TESTS_TYPE = 1 << 17, // Gives whether a is an instance of class y.
  MAY_FAULT = 1 << 18,  // May touch a mapped file that has lost the page.
  A_IS_REFERENCE = 1 << 19,
  ACCESSES_FIELD = 1 << 20,
  ACCESSES_ELEMENT = 1 << 21,
  ACCESSES_UNSAFELY = 1 << 22,
  IS_VOLATILE = 1 << 23,
  DIVIDES = 1 << 24,      // Of integers. Unless it is PURE, the divisor may be zero.
  GIVES_ORDER = 1 << 25,  // -1, 0 or 1.
  TAKES_FLOATS = 1 << 26, // These two are floating-point for machine code only, not for the accumulator.
  GIVES_FLOAT = 1 << 27,

  ON_OBJECT = USES_A | A_IS_REFERENCE,
  ON_FIELD = ON_OBJECT | ACCESSES_FIELD,
  ON_ELEMENT = ON_OBJECT | USES_B | ACCESSES_ELEMENT,
  ON_ADDRESS = ON_OBJECT | USES_B | ACCESSES_UNSAFELY | MAY_FAULT,
  CONVERSION = PURE | FOLDS | USES_A,
  ARITHMETIC = CONVERSION | USES_B,
  CONDITION = BRANCHES | FOLDS | USES_A | USES_B,
  ON_DOUBLES = TAKES_DOUBLES | GIVES_DOUBLE,
  ON_FLOATS = TAKES_FLOATS | GIVES_FLOAT,
  CALLS = USES_ARGUMENTS | NEW_FRAME | LEAVES,
} OperationTrait;

// A long or a double is wide.
typedef enum __attribute__((packed)) { RESULT_NONE, RESULT_PRIMITIVE, RESULT_WIDE, RESULT_REFERENCE } ResultKind;

static inline ResultKind result_of(BasicType type) {
  return type == TYPE_REFERENCE ? RESULT_REFERENCE : type_slot_count(type) == 2 ? RESULT_WIDE : RESULT_PRIMITIVE;
}

// In b of a GET_32 or a CLASS_CONSTANT: it always gives the same object.
enum { GET_KNOWN_OBJECT = 1 };

struct Instruction {
  Handler *handler; // May run the next few instructions too: see fusions.def.
  Operation operation;
  Form form : 4;
  ResultKind result : 2;
  bool unlinked : 1; // The operation and the immediate are provisional until linking.c has resolved its symbol.
  bool fleeting : 1; // Only the next instruction needs the result, from the accumulator, so it need not be stored.
  uint16_t d, a, b;
  union {
    int64_t wide;
    struct {
      union {
        int32_t x;
        float x_float;
        uint16_t pair[2];
      };
      int32_t y;
    };
    Method *method;
    ReceiverRows *rows;
    uint16_t *tally;
  };
};

typedef struct {
  uint32_t traits; // OperationTrait bits.
  uint16_t forms;  // One bit for each Form.
} OperationInfo;

extern const OperationInfo operation_table[OPERATION_COUNT];

static inline bool operation_is(Operation operation, OperationTrait any) {
  return operation_table[operation].traits & any;
}
static inline bool operation_has_form(Operation operation, Form form) {
  return operation_table[operation].forms >> form & 1;
}

// For each CONDITION: the one that branches when it does not, and unless it TAKES_DOUBLES, the one that branches as it
// does when a and b have changed places.
extern const Operation opposite_condition[OPERATION_COUNT], mirrored_condition[OPERATION_COUNT];

// For each type: the operations that read and write a field that is not volatile, and an element.
typedef struct {
  Operation get, put, load, store;
} Accesses;

extern const Accesses accesses_of[TYPE_VOID];

static inline bool form_has_immediate(Form form) { return form == FORM_I || form == FORM_AI; }
static inline bool form_has_index(Form form) { return form == FORM_N || form == FORM_ND || form == FORM_NK; }
static inline bool form_has_value(Form form) { return form == FORM_K || form == FORM_NK; }
static inline bool form_is_static(Form form) { return form == FORM_S || form == FORM_SB; }

// Whether the field names a register that the instruction reads.
static inline bool instruction_reads_a(const Instruction *ip) {
  return operation_is(ip->operation, USES_A) && !form_is_static(ip->form);
}
static inline bool instruction_reads_b(const Instruction *ip) {
  return operation_is(ip->operation, USES_B) && !form_has_immediate(ip->form) && !form_has_index(ip->form);
}
static inline bool instruction_reads_d(const Instruction *ip) {
  return operation_is(ip->operation, USES_D) && !form_has_value(ip->form);
}

enum { MAX_OPERANDS = 5 };

// Lists the registers that it reads, apart from the arguments of a call, and returns how many there are.
static inline uint32_t instruction_operands(const Instruction *ip, uint16_t operands[MAX_OPERANDS]) {
  uint32_t count = 0;
  if (instruction_reads_a(ip))
    operands[count++] = ip->a;
  if (instruction_reads_b(ip))
    operands[count++] = ip->b;
  if (instruction_reads_d(ip))
    operands[count++] = ip->d;
  for (uint32_t i = 0; operation_is(ip->operation, USES_PAIR) && i < 2; i++)
    operands[count++] = ip->pair[i];
  return count;
}

static inline bool instruction_takes_accumulator(const Instruction *instruction) {
  enum { FORMS = 1 << FORM_A | 1 << FORM_B | 1 << FORM_D | 1 << FORM_AI | 1 << FORM_SB | 1 << FORM_ND };
  return FORMS >> instruction->form & 1;
}

// The farthest that an instruction may stand after the one whose result it takes from the accumulator.
enum { ACCUMULATOR_REACH = 4 };

static inline const Instruction *instruction_target(const Instruction *branch) {
  return (const Instruction *)((const uint8_t *)branch + branch->y);
}
