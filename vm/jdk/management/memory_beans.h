// The memory pools and collectors of java.lang.management.
#pragma once

// Starts noting each pool's peak and each collector's last collection. Call it once, before the first collection.
void memory_beans_start(void);
