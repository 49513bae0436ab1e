// The signs that a holder grows, or may. verdict.c weighs them.
#pragma once

#include "profiler/leaks/verdict.h"

// The start of the longest span in which it kept gaining, or NAN.
double growth_since(const Case *it);

// A buffer's earlier selves are gone, so only a checkpoint shows that it had begun.
double growth_surely_begun_at(const Case *it, double since_at);

// No checkpoint has shown it to gain in spite of its evictions.
bool growth_may_have_ended(const Case *it, double from);

// Whatever else comes and goes, much that it got after start-up has stayed, and it is larger by that.
bool growth_leaves_a_residue(const Case *it);

// A backlog that comes in waves keeps nothing old. Returns by how much its peaks, as a rule with its troughs, have
// risen from the first third of the time since it began to swing to the last, if the rise went on into that.
double growth_drift(const Case *it);

// That was measured too often to be the phase of a larger swing, and was no single step. It is more than the swing, or
// its objects are there to see.
bool growth_drift_is_sure(const Case *it, double drift);

// It has climbed for a long time since it was last low, and dropped objects all the while. A batch that fills again
// would have kept them.
bool growth_is_no_refilling(const Case *it);

// Since a long stretch that is only guessed, it has gained as much as a leak must, in objects that have lasted, and it
// gains still. They came from a line that also makes garbage, so nothing tells whether it dropped others.
bool growth_may_be_unseen(const Case *it);

// When it began to gain as much as a leak must, if that was too late for a longer span to show it. Otherwise NAN.
double growth_late_since(const Case *it);

// It has lost many objects but keeps some of every age, as a leak does that sweeps leave behind. So does a cache that
// evicts at random, but that is then measured to stay level.
bool growth_may_have_been_swept(const Case *it);

// How much was born after a moment beyond what it gained: the objects that took the place of others.
double growth_renewed_since(const Case *it, double at);
