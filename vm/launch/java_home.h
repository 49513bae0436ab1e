// Finds the installed JDK whose class library Tenure runs on.
#pragma once

// Returns the JDK's absolute path, in static storage. If there is none of the right release, prints one line on
// standard error that says what was found and how to get the right one, and returns NULL. Not thread-safe.
const char *java_home_find(void);
