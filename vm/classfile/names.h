// The grammar of names and descriptors (JVMS 4.2, 4.3). These take any bytes at all.
#pragma once

#include "vm/base/symbol.h"

// Modified UTF-8. Class files older than version 48 may spell a character with more bytes than it needs.
bool names_is_utf8(Symbol text, bool allow_overlong);

bool names_is_field_name(Symbol name);
bool names_is_method_name(Symbol name); // <init> and <clinit> too.
bool names_is_class_name(Symbol name);  // Array classes too.
bool names_is_field_descriptor(Symbol descriptor);
bool names_is_method_descriptor(Symbol descriptor); // With parameters of at most 255 slots.
