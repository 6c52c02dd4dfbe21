#pragma once

namespace jetdyno::recorder {

/// A library that loads the driver itself, as cuew does, has variables or functions with the driver's names, and the
/// loader binds its uses of them to our exports. This binds them to the library's own again, in all that has been
/// loaded since the last call. It allocates nothing, since an allocator may be the caller of dlsym().
void rebindOwnSymbols();

} // namespace jetdyno::recorder
