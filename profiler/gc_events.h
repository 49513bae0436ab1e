// The collector's figures as events. The recorder calls these.
#pragma once

// Begins and ends following collections and sampling allocations. Calls do not overlap.
void gc_events_start(void);
void gc_events_stop(void);

void gc_events_record_configuration(void);
void gc_events_record_statistics(void);
