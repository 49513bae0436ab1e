// The picture of who retains what: the larger places of a search, few enough for a recording and a page.
#pragma once

struct Search;

// Sets the findings' `outline`. The piles have been measured, and the holders are not yet sorted.
void outline_draw(struct Search *search);
