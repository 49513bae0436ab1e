// The methods behind the objects of java.lang.invoke.
#pragma once

#include "vm/runtime/heap/object.h"

// The method of a resolved MemberName. For a virtual call, the caller still selects by the receiver.
static inline Method *member_name_method(GcRef member_name) {
  return *(Method **)jdk_field_address(member_name, JDK_MEMBER_NAME_TARGET);
}

// The static method that carries out a MethodHandle. It takes the handle and then the arguments.
static inline Method *method_handle_entry(GcRef handle) {
  GcRef form = __atomic_load_n((GcRef *)jdk_field_address(handle, JDK_METHOD_HANDLE_FORM), __ATOMIC_ACQUIRE);
  return member_name_method(__atomic_load_n((GcRef *)jdk_field_address(form, JDK_LAMBDA_FORM_ENTRY), __ATOMIC_ACQUIRE));
}
