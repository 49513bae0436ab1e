// The release number, for the VM, the command and the packages.
#pragma once

#define TENURE_VERSION "0.2.0"
#define TENURE_VM_NAME "Tenure 64-Bit VM"
