// The scanner's tables are C. The headers come first, to give the tables linkage in C++.
#include <control.h>
#include <data-control.h>
#include <foreign-toplevel.h>
#include <image-copy-capture.h>
#include <screencopy.h>
#include <xdg-output.h>

#include <control.inc>
#include <data-control.inc>
#include <foreign-toplevel.inc>
#include <image-copy-capture.inc>
#include <screencopy.inc>
#include <xdg-output.inc>
