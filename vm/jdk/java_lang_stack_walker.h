// The walk behind StackWalker. Each release has natives of its own shape, which all come here.
#pragma once

#include "vm/runtime/heap/handle.h"

// The part [start, end) of one of Java's arrays of frames.
typedef struct {
  Handle frames;
  int32_t start, end;
} FrameBatch;

// Makes `frames[index]` describe the frame `at`, in a release's way.
typedef bool FrameNoter(Thread *t, Handle frames, int32_t index, const FrameWalker *at, bool class_only);

// As a Class, or as the MemberName in a StackFrameInfo.
FrameNoter stack_walk_note_member;

// Fills the first batch, and stores in `out` what the Java side of `stream` makes of the whole walk of `stack`.
MUST_CHECK bool stack_walk(Thread *t, Handle stream, JavaStack stack, int64_t mode, int32_t skip, FrameNoter *note,
                           FrameBatch batch, Handle out);

// Makes the walk that Java knows as `anchor` go on with other frames.
void stack_walk_continue(int64_t anchor, JavaStack stack);

// Fills a further batch of the walk that Java knows as `anchor`. Lowers `batch->end` if the frames run out.
MUST_CHECK bool stack_walk_more(Thread *t, int64_t anchor, FrameBatch *batch);

// The method of a StackFrameInfo. Throws NullPointerException if its constructor has not run.
MUST_CHECK bool stack_walk_method_of(Thread *t, Handle info, const Method **out);
