// Crashes and failed CHECKs.
#pragma once

// Makes them report as `fatal` does.
void crashes_install_handlers(void);
