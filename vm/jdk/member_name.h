// java.lang.invoke.MemberName, the link between a method handle and the method or field that it stands for.
#pragma once

#include "vm/runtime/object.h"

// The method of a resolved MemberName. For a virtual call, the caller still selects by the receiver.
static inline Method *member_name_method(GcRef member_name) {
  return *(Method **)jdk_field_address(member_name, JDK_MEMBER_NAME_TARGET);
}

// The static method that carries out a MethodHandle. It takes the handle and then the arguments.
static inline Method *method_handle_entry(GcRef handle) {
  GcRef form = __atomic_load_n((GcRef *)jdk_field_address(handle, JDK_METHOD_HANDLE_FORM), __ATOMIC_ACQUIRE);
  return member_name_method(__atomic_load_n((GcRef *)jdk_field_address(form, JDK_LAMBDA_FORM_ENTRY), __ATOMIC_ACQUIRE));
}

// Makes a MemberName stand for `method`. Its name and type are filled in when Java asks for them.
void member_name_set_method(GcRef member_name, Method *method);
