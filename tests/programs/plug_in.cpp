// A library that loads the driver itself, under the driver's own names, as cuew and its like do.
#include <dlfcn.h>

#include <cstdlib>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int (*cuInit)(unsigned) = nullptr;

int cuCtxSynchronize()
{
    return 42;
}

int start()
{
    if (cuInit == nullptr)
        cuInit = reinterpret_cast<int (*)(unsigned)>(
            ::dlsym(::dlopen(std::getenv("JETDYNO_CUDA_DRIVER"), RTLD_NOW), "cuInit"));
    return cuInit(0) + cuCtxSynchronize();
}
}
// NOLINTEND(readability-identifier-naming)
