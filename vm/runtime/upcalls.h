// Every call that goes upward in the order of vm/'s folders (docs/architecture.md). Each part names who defines it.
#pragma once

#include "vm/base/types.h"
#include "vm/runtime/library/well_known.h"
#include "vm/runtime/threads/java_stack.h"

#include <stdio.h>

// ---- Running Java (interpreter/call.c)

// Runs exactly `method`, whose class the caller has initialized if it is static. `arguments` has one Value for the
// receiver, if any, and one for each parameter. `result` may be NULL; for a reference, the caller sets `result->l` to
// the handle that receives it. Throws StackOverflowError if the Java stack or the C stack is nearly full, and
// AbstractMethodError if the method has no body.
MUST_CHECK bool call_method(Thread *t, Method *method, const Value *arguments, Value *result);

// The same, after selecting the method for the receiver's class (JVMS 5.4.6). Throws NullPointerException for null.
MUST_CHECK bool call_virtual(Thread *t, Method *method, const Value *arguments, Value *result);

// ---- Translating (translator/translate.c), and letting go of translations (interpreter/code_cache.c)

// Translates a method's bytecode into register code. `generation` says how much work to put in: see code.h. Returns
// code for the caller to free, or NULL if the method is beyond the limits of that generation. The bytecode is verified
// or trusted. This never collects, blocks or runs Java code, and uses only symbols that are resolved already.
Code *translate(Method *method, uint32_t generation);

// The same for `code_cache_resumable`.
Code *translate_resumable(Method *method);

// Makes all translated code and type profiles let go of the classes whose `unloading` flag is set. Call it at the
// safepoint of a full collection, before those classes' memory and ids are freed.
void code_cache_purge(void);

// Frees the profile of a method whose class is unloading, after `code_cache_purge`.
void code_cache_release(Method *method);

// ---- Machine code (compiler/compiler.c and frames.c; in a build without them, interpreter/no_compiler.c)

bool compiler_is_on(void);
size_t compiler_size_bytes(void);

// Does the ENTER at which the top frame stands, and leaves the stack as the interpreter should go on.
void compiler_enter(Thread *t);

// The `entry` of a method that has no machine code. Not for C to call.
void compiler_bridge(void);

// Visits the references of a frame that has `machine` set.
void compiler_visit_frame(const Frame *frame, StackRootVisitor *visitor);

// A reference that such a frame was given in a register that it never writes; null if it is no longer needed.
GcRef compiler_read_argument(const Frame *frame, uint32_t reg);

// Whether a frame with no code stands for a call from machine code, and not from C.
bool compiler_is_bridge(const Thread *t, const Frame *frame);

// Turns all frames above `bottom`, where no call from C may be, into the interpreter's, and removes the bridges.
// Returns false, having changed nothing, if the heap has no room for the objects that machine code did without.
bool compiler_dissolve(Thread *t, const Frame *bottom);

// For the handler of a lost page. If machine code made the access, has the interpreter make it again, and returns true.
bool compiler_handle_fault(void *context);

// Between these two the compiler's thread reads no code and no class. They nest, and reach no safepoint.
void compiler_hold(void);
void compiler_continue(void);

// The method has newer code, which calls should go to.
void compiler_retire(const Code *code);

// For these the world is stopped and the compiler held. After the first no frame goes on in the code's present machine
// code. The second frees all of that.
void compiler_withdraw(const Code *code);
void compiler_release(Code *code);

// ---- Linking the instructions whose target the class library chooses (jdk/call_site.c): invokedynamic (JVMS 5.4.3.6),
// and invokes of signature-polymorphic methods other than invokeBasic and linkTo* (JVMS 2.9.3).

enum { CALL_SITE_NO_APPENDIX = -1 };

// A linked site calls the static method `invoker` with the instruction's operands, receiver included, and then the
// appendix if there is one. The invoker's class is initialized, and lives as long as the caller's.
typedef struct {
  Method *invoker;
  int32_t appendix; // A `class_constant` index in the caller's class, or CALL_SITE_NO_APPENDIX.
} CallSite;

// Links the instruction at `bci` in `caller`. All threads get the same result, or the same LinkageError.
MUST_CHECK bool call_site_link(Thread *t, Method *caller, uint32_t bci, CallSite *out);

// Returns whether the site is linked already, and if so stores it in `out`. Never collects or blocks.
bool call_site_peek(const Method *caller, uint32_t bci, CallSite *out);

// Has the sites that the VM has linked without their bootstrap methods linked again. The world is stopped.
void call_sites_forget_common(ClassFile *file);

// ---- Running native code (jni/imports.c, jni/native.c, jni/libverify.c)

// As dlopen, but a library loads even if it imports `JVM_*` functions that this VM lacks.
void *library_open(const char *path);

// Runs a native method whose frame is on top of the stack, binding it first if need be: to a builtin, else to a JNI
// function. `arguments` are the frame's registers. Throws UnsatisfiedLinkError if there is no such function.
MUST_CHECK bool native_invoke(Thread *t, Method *method, Slot *arguments, Slot *result);

// Verifies a class without stack maps by type inference (JVMS 4.10.2). Throws as `verifier_verify` does.
MUST_CHECK bool libverify_verify(Thread *t, const ClassFile *file);

// ---- Virtual threads (virtual_threads/blocking.c, virtual_threads/shape.c)

// As `monitor_enter` and `monitor_wait`, for the instruction of the top frame while a continuation runs. They may also
// return false with no exception, having taken the continuation's frames off the stack. The caller then unwinds.
MUST_CHECK bool virtual_thread_enter_monitor(Thread *t, Handle object);
MUST_CHECK bool virtual_thread_wait(Thread *t, Handle object, int64_t millis);

// `t` has released a monitor that had the monitor tag. Wakes a virtual thread that is queued for it, if any.
void virtual_threads_wake(const Thread *t, GcRef object);

// Notifies one virtual thread that waits on a monitor which the caller holds. Returns whether there was one.
bool virtual_threads_notify(GcRef object);

// Visits the frames of the stacks that are put away, which have no registers. The world is stopped.
void virtual_threads_visit_frames(void visit(const Frame *frame));

// ---- Events (diagnostics/vm_events.c). With no recording each call returns at once. None collects, throws or waits
// for a safepoint. `t` is the calling thread, and is in the VM.

// Who started a thread, and from where. The thread has no id from the system until it runs, so the event waits.
typedef struct ThreadBirth ThreadBirth;

// `t` is about to start `child`, whose `birth` is to be the result. That may be NULL.
ThreadBirth *vm_events_thread_starting(Thread *t, const Thread *child);
void vm_events_thread_not_started(const Thread *child);

// `t` is the new thread, and has its Thread object. `birth` is NULL if it attached itself.
void vm_events_thread_began(const Thread *t, ThreadBirth *birth);

// `t` has the monitor of `object`, having waited since `start_nanos` of `recorder_now_nanos`. `previous_owner` is the
// java.lang.Thread that released it last, or GC_NULL if that is not known.
void vm_events_monitor_entered(const Thread *t, GcRef object, int64_t start_nanos, GcRef previous_owner);

// Answers `thread_request_sample`.
void vm_events_sample(const Thread *t);

// `class`, not an array class, has been defined and has its mirror. Loading began at `start_nanos`.
void vm_events_class_loaded(const Class *class, int64_t start_nanos);

// Call it before any of the collection's dead classes and loaders is freed.
void vm_events_class_unloaded(const Class *class);

// ---- Moments to look for leaks (diagnostics/leaks.c), on the terms of leaks.h

// The outermost frame of a `main` method is about to return or be unwound; its locals are still roots.
void leaks_main_returning(Thread *t);

// The heap is full and `t` is about to be thrown OutOfMemoryError.
void leaks_out_of_memory(Thread *t);

// Any other OutOfMemoryError is being made.
void leaks_out_of_other_memory(Thread *t);

// These three never collect. The caller of the last two is in native code. `leaks_function_found` gives what to call in
// place of a function that a program has looked up.
void leaks_global_reference_made(const Thread *t, const GcRef *slot);
void leaks_library_loaded(void);
void *leaks_function_found(void *function);

// Does what -XX:+HeapDumpOnOutOfMemoryError asks for, once in a run (diagnostics/heap_dump.c). `space` is the error's
// message.
void heap_dump_on_full_space(Thread *t, const char *space);

// ---- Agents (agents/). With none, each of the first four returns at once.

// Whether agents are to see the classes that this thread defines. If so, the second shows one to them and defines it.
bool agents_see_classes(const Thread *t);
struct Definition;
MUST_CHECK bool agents_define_class(Thread *t, const struct Definition *definition, Class **out);

// Whether an agent has changed the method, or one whose work its leaf does.
bool agents_forbid_leaf(const Method *method);

// The Java method that an agent has wrapped around a native one, whose name it has taken; or NULL.
const Method *agents_wrapper_of(const Method *native);

// These serve a tool that has attached, as `commands_run` does. The second calls a static method of that module with
// `argument`, unless that is NULL, and prints the String or byte[] that it returns, if any.
bool agents_attach(Thread *t, const char *library, const char *arguments, FILE *out);
bool agents_run_for_tool(Thread *t, const char *module, JdkMethod method, const char *argument, FILE *out);

// ---- Ending (launch/shutdown.c)

// Ends the process now, as Runtime.halt does.
_Noreturn void shutdown_halt(Thread *t, int status);
