// Makes the constants of java.lang.invoke (JVMS 5.4.3.5, 5.4.3.6). Nothing is cached: the constant pool does that.
#pragma once

#include "vm/base/types.h"

// Stores in `out` the MethodType of a method descriptor, whose classes `from` resolves.
MUST_CHECK bool invoke_make_method_type(Thread *t, Class *from, const Symbol *descriptor, Handle out);

// Stores in `out` the value of the CONSTANT_MethodHandle at `index` in the pool of `from`.
MUST_CHECK bool invoke_make_method_handle(Thread *t, ClassFile *from, uint16_t index, Handle out);

// Runs the bootstrap method of the CONSTANT_Dynamic at `index`. A primitive value is stored in `out` boxed.
MUST_CHECK bool invoke_make_dynamic_constant(Thread *t, ClassFile *from, uint16_t index, Handle out);

// Has Java link the InvokeDynamic, or the Methodref of a signature-polymorphic method, at `index`. Stores the
// MemberName of the method to call in `invoker`, and its last argument, if any, in `appendix`.
MUST_CHECK bool invoke_link_site(Thread *t, ClassFile *from, uint16_t index, Handle invoker, Handle appendix);
