// The scanner's tables are C. The headers come first, to give the tables linkage in C++.
#include <screencopy.h>
#include <xdg-output.h>

#include <screencopy.inc>
#include <xdg-output.inc>
