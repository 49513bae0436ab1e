// java.lang.invoke.MemberName, the link between a method handle and the method or field that it stands for.
#pragma once

#include "vm/runtime/library/method_handle.h"

// Makes a MemberName stand for `method`. Its name and type are filled in when Java asks for them.
void member_name_set_method(GcRef member_name, Method *method);
