// Calls start() in the library that its argument names, and exits with what that returns.
#include <dlfcn.h>

int main(int /*argc*/, char** argv)
{
    return reinterpret_cast<int (*)()>(::dlsym(::dlopen(argv[1], RTLD_LAZY), "start"))();
}
