// What jlink can add to the JDK in a runtime image: options, and a program's own modules.
#pragma once

#include "vm/runtime/loading/module.h"

// The text of `jlink --add-options`, for the caller to free, or NULL. The image is open.
char *linked_image_options(void);

// Whether a named module in the image is one of the JDK's own, whose classes need no checks.
bool linked_image_is_of_jdk(const Module *module);
