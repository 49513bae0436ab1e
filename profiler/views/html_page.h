// One page, with nothing to fetch, that shows whichever parts of a view's JSON are there.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

// Returns false if the page could not be written.
__attribute__((warn_unused_result)) bool html_page_write(const json_t *root, FILE *out);
