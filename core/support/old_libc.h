#pragma once

// The runner for remote boards is built against glibc 2.17, whose headers lack these. JetPack 4's glibc 2.27 and its
// kernel have them all.
#include <fcntl.h>
#include <spawn.h>

#ifndef POSIX_SPAWN_SETSID
#define POSIX_SPAWN_SETSID 0x80
#endif

#ifndef F_OFD_GETLK
#define F_OFD_GETLK 36
#define F_OFD_SETLK 37
#endif
