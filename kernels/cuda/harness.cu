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

// Spins for at least so many of the SM's cycles, and says how many it took.
extern "C" __global__ void countCycles(unsigned* counted, unsigned cycles)
{
    const long long start = clock64();
    long long spent = 0;
    while (spent < cycles)
        spent = clock64() - start;
    *counted = (unsigned)spent;
}
