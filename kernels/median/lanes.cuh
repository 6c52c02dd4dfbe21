// Minimum and maximum of two 16-bit lanes in one register, by the quickest means that each GPU has.
#ifndef JETDYNO_LANES_CUH
#define JETDYNO_LANES_CUH

#include "cuda/common.cuh"

// Ampere and Ada compare half-precision pairs in one instruction but integer pairs in several. Small unsigned
// integers order the same way when read as halves, so 8-bit values can borrow that instruction.
template <class Element>
struct Lanes {
#if __CUDA_ARCH__ >= 800 && __CUDA_ARCH__ < 900
    static constexpr bool asHalves = sizeof(Element) == 1;
#else
    static constexpr bool asHalves = false;
#endif

    static __device__ __forceinline__ u32 lesser(u32 a, u32 b)
    {
#if __CUDA_ARCH__ >= 800
        if (asHalves) {
            asm("min.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
            return a;
        }
#endif
        return __vminu2(a, b);
    }

    static __device__ __forceinline__ u32 greater(u32 a, u32 b)
    {
#if __CUDA_ARCH__ >= 800
        if (asHalves) {
            asm("max.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
            return a;
        }
#endif
        return __vmaxu2(a, b);
    }

    static __device__ __forceinline__ u32 least(u32 a, u32 b, u32 c)
    {
        return lesser(lesser(a, b), c);
    }
    static __device__ __forceinline__ u32 most(u32 a, u32 b, u32 c)
    {
        return greater(greater(a, b), c);
    }

    static __device__ __forceinline__ u32 middle(u32 a, u32 b, u32 c)
    {
        return greater(lesser(a, b), lesser(greater(a, b), c));
    }
};

#endif
