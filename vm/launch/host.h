// The limits that the host puts on the process.
#pragma once

// Makes the most of them. Call it when the options are known, before the heap or any thread starts.
void host_prepare(void);
