// Kernels that the measuring itself needs.

// Keeps a stream busy until the host has enqueued the work behind it. It gives up by itself, because under a
// profiler or a sanitizer a launch does not return until the kernel ends.
extern "C" __global__ void holdStream(const volatile unsigned* released, unsigned mostCycles)
{
    const long long start = clock64();
    while (*released == 0 && clock64() - start < mostCycles) {
    }
}

extern "C" __global__ void doNothing() {}
