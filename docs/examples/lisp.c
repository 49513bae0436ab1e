// A small Lisp on the collector. It reads a program from standard input, and prints the value of each expression.
//
//   cc lisp.c $(pkg-config --cflags --libs tenure-gc) -o lisp && ./lisp < queens.lisp
//
// With a number as its argument it runs under stress, with that seed: it collects every few allocations, makes copies
// fail, and verifies the heap each time. Any reference that is not in a root then shows at once.
//
// It has quote, if, lambda, define, set! and begin, proper tail calls, and the functions of `primitive_names`. The
// empty list is false. A function that allocates and then needs an argument again first puts it in a GC_LOCAL.
#include "gc/gc.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The empty list is GC_NULL, and an integer is an immediate. All else is one of these.
typedef GcRef Value;

typedef struct {
  GcMark mark;
  Value first, rest;
} Pair;

typedef struct {
  GcArrayHeader header;
  Value global, next; // Its value outside all functions, and the next in the list of all symbols.
  bool defined;
  char name[]; // A tail of data.
} Symbol;

typedef struct {
  GcMark mark;
  Value code, frame; // `code` is (parameters body...).
} Closure;

typedef struct {
  GcArrayHeader header;
  Value outer, names;
  Value values[]; // A tail of references.
} Frame;

typedef enum { ADD, SUBTRACT, MULTIPLY, LESS, SAME, CONS, SET_FIRST, SET_REST, FIRST, REST, IS_PAIR } Operation;
static const char *const primitive_names[] = {"+",        "-",        "*",   "<",   "=",    "cons",
                                              "set-car!", "set-cdr!", "car", "cdr", "pair?"};

typedef struct {
  GcMark mark;
  Operation operation;
} Primitive;

enum { QUOTE, IF, LAMBDA, DEFINE, SET, BEGIN, TRUE, KEYWORDS };
static const char *const keyword_names[] = {"quote", "if", "lambda", "define", "set!", "begin", "t"};

enum { LONGEST_NAME = 63, DEEPEST = 10000 };

static GcMutator self;
static GcTypeId pair_type, symbol_type, closure_type, frame_type, primitive_type;
static Value symbols, keywords[KEYWORDS]; // The global roots.

static _Noreturn void fail(const char *problem, const char *detail) {
  fprintf(stderr, "error: %s%s\n", problem, detail);
  exit(EXIT_FAILURE);
}

static void limit_depth(int depth) {
  if (depth > DEEPEST)
    fail("nested too deeply", "");
}

// Objects. The pointers that these give are good only until the next allocation.

static bool is(Value value, GcTypeId type) { return gc_is_object(value) && gc_type_id(value) == type; }

static void *as(Value value, GcTypeId type) {
  if (!is(value, type))
    fail("expected a ", gc_type_name(type).text);
  return gc_address(value);
}

static Pair *pair(Value value) { return as(value, pair_type); }
static Symbol *symbol(Value value) { return as(value, symbol_type); }
static Closure *closure(Value value) { return as(value, closure_type); }
static Frame *frame(Value value) { return as(value, frame_type); }
static Primitive *primitive(Value value) { return as(value, primitive_type); }

static Value first(Value list) { return pair(list)->first; }
static Value rest(Value list) { return pair(list)->rest; }
static Value second(Value list) { return first(rest(list)); }

static int32_t length(Value list) {
  int32_t count = 0;
  for (; list != GC_NULL; list = rest(list))
    count++;
  return count;
}

static int64_t number(Value value) {
  if (!gc_is_immediate(value))
    fail("expected a number", "");
  return gc_immediate_value(value);
}

static Value integer(int64_t whole) {
  if (whole < GC_IMMEDIATE_MIN || whole > GC_IMMEDIATE_MAX)
    fail("overflow", "");
  return gc_immediate((int32_t)whole);
}

static Value allocated(Value object) {
  if (object == GC_NULL)
    fail("out of memory", "");
  return object;
}

static Value cons(Value given_head, Value given_tail) {
  GC_LOCAL(&self, head, given_head);
  GC_LOCAL(&self, tail, given_tail);
  Value fresh = allocated(gc_allocate(&self, pair_type));
  GC_SET(pair(fresh)->first, head);
  GC_SET(pair(fresh)->rest, tail);
  return fresh;
}

static Value intern(const char *name) {
  for (Value known = symbols; known != GC_NULL; known = symbol(known)->next)
    if (strcmp(symbol(known)->name, name) == 0)
      return known;
  size_t size_bytes = strlen(name) + 1;
  Value fresh = allocated(gc_allocate_with_tail(&self, symbol_type, (int32_t)size_bytes));
  memcpy(symbol(fresh)->name, name, size_bytes);
  GC_SET(symbol(fresh)->next, symbols);
  return symbols = fresh;
}

static void define(Value name, Value value) {
  GC_SET(symbol(name)->global, value);
  symbol(name)->defined = true;
}

// Reading and printing.

static int peek(void) {
  int c = getchar();
  for (bool comment = false; c != EOF && (comment || c == ';' || isspace(c)); c = getchar())
    comment = c == ';' || (comment && c != '\n');
  return ungetc(c, stdin);
}

static Value read_atom(void) {
  char word[LONGEST_NAME + 1], *end;
  if (scanf("%63[^()'; \t\r\n]", word) != 1)
    fail(peek() == EOF ? "unexpected end" : "unexpected )", "");
  if (strlen(word) == LONGEST_NAME)
    fail("too long a name: ", word);
  int64_t whole = strtoll(word, &end, 10);
  return *end == '\0' ? integer(whole) : intern(word);
}

static Value read_value(int depth) {
  limit_depth(depth);
  if (peek() != '(' && peek() != '\'')
    return read_atom();
  if (getchar() == '\'') {
    Value quoted = cons(read_value(depth + 1), GC_NULL); // Not an argument below, where the keyword may be read first.
    return cons(keywords[QUOTE], quoted);
  }
  GC_LOCAL(&self, before, cons(GC_NULL, GC_NULL));
  GC_LOCAL(&self, last, before);
  for (; peek() != ')'; last = rest(last))
    GC_SET(pair(last)->rest, cons(read_value(depth + 1), GC_NULL));
  (void)getchar();
  return rest(before);
}

static void print(Value value, int depth) {
  limit_depth(depth);
  if (gc_is_immediate(value)) {
    printf("%" PRId64, number(value));
  } else if (is(value, symbol_type)) {
    fputs(symbol(value)->name, stdout);
  } else if (value != GC_NULL && !is(value, pair_type)) {
    printf("<%s>", gc_type_name(gc_type_id(value)).text);
  } else {
    putchar('(');
    for (const char *space = ""; is(value, pair_type); value = rest(value), space = " ") {
      fputs(space, stdout);
      print(first(value), depth + 1);
    }
    if (value != GC_NULL) {
      fputs(" . ", stdout);
      print(value, depth + 1);
    }
    putchar(')');
  }
}

// Evaluating.

static Value *variable(Value name, Value scope) {
  for (; scope != GC_NULL; scope = frame(scope)->outer) {
    Value *slot = frame(scope)->values;
    for (Value names = frame(scope)->names; names != GC_NULL; names = rest(names), slot++)
      if (first(names) == name)
        return slot;
  }
  if (!symbol(name)->defined)
    fail("undefined: ", symbol(name)->name);
  return &symbol(name)->global;
}

static Value truth(bool holds) { return holds ? keywords[TRUE] : GC_NULL; }

static Value apply(Operation operation, Value arguments) {
  if (gc_tail_length(arguments) != (operation < FIRST ? 2 : 1))
    fail("wrong number of arguments for ", primitive_names[operation]);
  Value a = frame(arguments)->values[0], b = operation < FIRST ? frame(arguments)->values[1] : GC_NULL;
  switch (operation) {
  case ADD: return integer(number(a) + number(b));
  case SUBTRACT: return integer(number(a) - number(b));
  case MULTIPLY: return integer(number(a) * number(b));
  case LESS: return truth(number(a) < number(b));
  case SAME: return truth(a == b);
  case CONS: return cons(a, b);
  case SET_FIRST: GC_SET(pair(a)->first, b); return b;
  case SET_REST: GC_SET(pair(a)->rest, b); return b;
  case FIRST: return first(a);
  case REST: return rest(a);
  default: return truth(is(a, pair_type));
  }
}

static Value evaluate(Value given_form, Value given_scope, int depth);

// NOLINTBEGIN(clang-analyzer-core.StackAddressEscape): the analyser does not see a GC_LOCAL end.

// Returns a new frame that holds the values of the forms.
static Value evaluate_all(Value given_forms, Value given_scope, int depth) {
  GC_LOCAL(&self, forms, given_forms);
  GC_LOCAL(&self, scope, given_scope);
  GC_LOCAL(&self, fresh, allocated(gc_allocate_with_tail(&self, frame_type, length(forms))));
  for (int32_t i = 0; forms != GC_NULL; i++, forms = rest(forms))
    GC_SET(frame(fresh)->values[i], evaluate(first(forms), scope, depth + 1));
  return fresh;
}

static Value evaluate(Value given_form, Value given_scope, int depth) {
  limit_depth(depth);
  GC_LOCAL(&self, form, given_form);
  GC_LOCAL(&self, scope, given_scope);
  while (is(form, pair_type)) {
    Value head = first(form);
    if (head == keywords[QUOTE])
      return second(form);
    if (head == keywords[IF]) {
      bool holds = evaluate(second(form), scope, depth + 1) != GC_NULL;
      form = second(holds ? rest(form) : rest(rest(form)));
      continue;
    }
    if (head == keywords[LAMBDA]) {
      Value fresh = allocated(gc_allocate(&self, closure_type));
      GC_SET(closure(fresh)->code, rest(form));
      GC_SET(closure(fresh)->frame, scope);
      return fresh;
    }
    if (head == keywords[DEFINE] || head == keywords[SET]) {
      if (head == keywords[DEFINE] && !symbol(second(form))->defined)
        define(second(form), GC_NULL);
      GC_SET(*variable(second(form), scope), evaluate(second(rest(form)), scope, depth + 1));
      return second(form);
    }
    if (head != keywords[BEGIN]) {
      GC_LOCAL(&self, function, evaluate(head, scope, depth + 1));
      scope = evaluate_all(rest(form), scope, depth);
      if (is(function, primitive_type))
        return apply(primitive(function)->operation, scope);
      form = closure(function)->code;
      if (length(first(form)) != gc_tail_length(scope))
        fail("wrong number of arguments", "");
      GC_SET(frame(scope)->outer, closure(function)->frame);
      GC_SET(frame(scope)->names, first(form));
    }
    for (form = rest(form); rest(form) != GC_NULL; form = rest(form))
      evaluate(first(form), scope, depth + 1);
    form = first(form);
  }
  return is(form, symbol_type) ? *variable(form, scope) : form;
}

// NOLINTEND(clang-analyzer-core.StackAddressEscape)

// Starting.

// All these types but one have two references.
static GcTypeId define_type(GcType type, uint32_t first_offset, uint32_t second_offset) {
  const uint32_t offsets[] = {first_offset, second_offset};
  type.reference_count = 2;
  type.reference_offsets = offsets;
  return gc_type_define(&type);
}

static void start(uint64_t seed) {
  GcConfig config = {.immediates = true};
  if (seed != 0)
    config.stress = (GcStress){.seed = seed,
                               .young_interval = 5,
                               .full_interval = 500,
                               .promotion_failure = {.enabled = true, .count = 2, .interval = 2},
                               .evacuation_failure = {.enabled = true, .count = 3, .interval = 2},
                               .poison = true,
                               .verify_after = true};
  const char *problem = gc_start(&config);
  if (problem != NULL)
    fail(problem, "");
  pair_type =
      define_type((GcType){.name = "pair", .size_bytes = sizeof(Pair)}, offsetof(Pair, first), offsetof(Pair, rest));
  closure_type = define_type((GcType){.name = "function", .size_bytes = sizeof(Closure)}, offsetof(Closure, code),
                             offsetof(Closure, frame));
  symbol_type =
      define_type((GcType){.name = "symbol", .kind = GC_KIND_DATA_ARRAY, .tail_offset = offsetof(Symbol, name)},
                  offsetof(Symbol, global), offsetof(Symbol, next));
  frame_type =
      define_type((GcType){.name = "frame", .kind = GC_KIND_REFERENCE_ARRAY, .tail_offset = offsetof(Frame, values)},
                  offsetof(Frame, outer), offsetof(Frame, names));
  primitive_type = gc_type_define(&(GcType){.name = "primitive", .size_bytes = sizeof(Primitive)});
  gc_add_roots(&symbols, 1, "symbols");
  gc_add_roots(keywords, KEYWORDS, "keywords");
  gc_attach(&self, 1);

  for (int i = 0; i < KEYWORDS; i++)
    keywords[i] = intern(keyword_names[i]);
  define(keywords[TRUE], keywords[TRUE]);
  for (Operation operation = ADD; operation <= IS_PAIR; operation++) {
    GC_LOCAL(&self, name, intern(primitive_names[operation]));
    Value fresh = allocated(gc_allocate(&self, primitive_type));
    primitive(fresh)->operation = operation;
    define(name, fresh);
  }
}

int main(int argc, char **argv) {
  start(argc > 1 ? strtoull(argv[1], NULL, 10) : 0);
  while (peek() != EOF) {
    print(evaluate(read_value(0), GC_NULL, 0), 0);
    putchar('\n');
  }
  GcStatistics totals = gc_statistics();
  fprintf(
      stderr,
      "%" PRIu64 " young and %" PRIu64 " full collections, %" PRIu64 " promotion and %" PRIu64 " evacuation failures\n",
      totals.collections[GC_YOUNG], totals.collections[GC_FULL], totals.promotion_failures, totals.evacuation_failures);
  gc_detach(&self);
  return EXIT_SUCCESS;
}
