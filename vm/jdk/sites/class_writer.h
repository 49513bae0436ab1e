// Writes the small hidden classes that serve call sites. They are never verified, so they need no stack maps.
//
// Emit a method's instructions, then name it with `writer_end_method`.
#pragma once

#include "gc/base/buffer.h"
#include "vm/runtime/classes/constant_pool.h"

typedef struct {
  Buffer data;
  uint16_t count; // Of the items in it.
} Section;

typedef struct {
  Section constants, interfaces, fields, methods, code, handlers;
} ClassWriter;

typedef uint16_t ConstantIndex;

// The class being written. A hidden class cannot name itself any other way.
enum { THIS_CLASS = 2 };

// Declares a writer of a final class that extends Object, and frees it on every way out of the block.
#define CLASS_WRITER(variable, name) __attribute__((cleanup(writer_free))) ClassWriter variable = writer_start(name)
ClassWriter writer_start(const char *name);
void writer_free(ClassWriter *w);

ConstantIndex writer_class(ClassWriter *w, Symbol name);
void writer_add_interface(ClassWriter *w, Symbol name);
void writer_add_field(ClassWriter *w, uint16_t flags, Symbol name, Symbol descriptor);

// The only locals are the parameters. A native method has no instructions.
void writer_end_method(ClassWriter *w, uint16_t flags, Symbol name, Symbol descriptor, uint16_t max_stack);

// Defines and initializes the class, as a nestmate of `host`, and gives its first method.
MUST_CHECK bool writer_define(Thread *t, ClassWriter *w, ClassFile *host, Method **out);

void emit(ClassWriter *w, Opcode opcode);
void emit_with_u2(ClassWriter *w, Opcode opcode, uint16_t operand);
void emit_string(ClassWriter *w, Symbol text);
void emit_int(ClassWriter *w, int32_t value);
void emit_return(ClassWriter *w, BasicType type);

// A branch forward, which lands where `emit_target` is called.
typedef struct {
  uint16_t bci;
} Branch;

Branch emit_branch(ClassWriter *w, Opcode opcode);
void emit_target(ClassWriter *w, Branch branch);

// Makes what comes next the handler of all exceptions from the instructions since `start`.
void writer_catch_all_since(ClassWriter *w, Branch start);

// Loads local `slot`, and returns the slot after it.
uint32_t emit_load(ClassWriter *w, BasicType type, uint32_t slot);

// A field instruction or an invoke. `tag` is the kind of constant that names the member.
void emit_member(ClassWriter *w, Opcode opcode, ConstantTag tag, ConstantIndex class, Symbol name, Symbol descriptor);

// An invoke of a method of one of the JDK's classes.
void emit_call(ClassWriter *w, Opcode opcode, const char *class, const char *name, const char *descriptor);

// Calls a static method of the box of `type`, such as Integer.hashCode, that takes `count` values of that type.
void emit_box_call(ClassWriter *w, BasicType type, const char *name, int count, const char *result);

// Boxes a primitive, and leaves a reference alone.
void emit_box(ClassWriter *w, BasicType type);

// Casts to `holder`, a box or Number, and takes its value as `type`.
void emit_unbox(ClassWriter *w, JdkClass holder, BasicType type);
