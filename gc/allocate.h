// The collector's side of allocation; gc/mutator.h is the embedder's.
#pragma once

// Takes every mutator's buffer away. The world is stopped.
void gc_retire_buffers(void);
