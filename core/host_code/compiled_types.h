#pragma once

#include "core/host_code/host_program.h"

namespace jetdyno {

/// The signature with the compiler's types and sizes: each structure that it takes is spelt out as its members, and
/// the function's variables follow. Throws InputError.
Signature withCompiledTypes(const Signature& declared, const KernelSource& source, const HostFunction& function);

} // namespace jetdyno
