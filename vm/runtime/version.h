// The release number, for the VM, the command and the packages.
#pragma once

#define TENURE_VERSION "0.1.0"
