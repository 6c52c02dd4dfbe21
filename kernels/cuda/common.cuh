// What the built-in kernels share. Device code is C++14 and includes no toolkit header, so that the NVRTC of every
// JetPack compiles it.
#ifndef JETDYNO_COMMON_CUH
#define JETDYNO_COMMON_CUH

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

// Wide enough to add 256 elements.
template <class Element>
struct Wider {
    typedef u32 Type;
};
template <>
struct Wider<float> {
    typedef float Type;
};

// Numbers every thread of the launch in one sequence, whatever the shapes of block and grid.
__device__ __forceinline__ u64 flatThreadIndex()
{
    const u64 block = (u64)blockIdx.y * gridDim.x + blockIdx.x;
    return block * (blockDim.x * blockDim.y) + (threadIdx.y * blockDim.x + threadIdx.x);
}

__device__ __forceinline__ u64 flatThreadCount()
{
    return (u64)gridDim.y * gridDim.x * (blockDim.x * blockDim.y);
}

// COUNT elements that move 16 bytes at a time, the widest access there is, and otherwise live in registers.
// Addresses must be aligned to 16 bytes, and indices must be constants after unrolling.
template <class Element, int COUNT>
struct Packet {
    static constexpr int perWord = 4 / sizeof(Element);
    static constexpr int bits = 8 * sizeof(Element);
    static constexpr int vectors = COUNT / perWord / 4;

    u32 words[4 * vectors];

    __device__ __forceinline__ void load(const Element* __restrict__ from)
    {
#pragma unroll
        for (int v = 0; v < vectors; ++v) {
            const uint4 vector = __ldg((const uint4*)from + v);
            words[4 * v] = vector.x;
            words[4 * v + 1] = vector.y;
            words[4 * v + 2] = vector.z;
            words[4 * v + 3] = vector.w;
        }
    }

    __device__ __forceinline__ void store(Element* to) const
    {
#pragma unroll
        for (int v = 0; v < vectors; ++v)
            ((uint4*)to)[v] = make_uint4(words[4 * v], words[4 * v + 1], words[4 * v + 2], words[4 * v + 3]);
    }

    __device__ __forceinline__ typename Wider<Element>::Type get(int index) const
    {
        const u32 word = words[index / perWord];
        if (perWord == 1)
            return __uint_as_float(word);
        return (word >> (index % perWord * bits)) & (u32)((1ull << bits) - 1);
    }

    // Set the elements in rising order; the value must fit.
    __device__ __forceinline__ void set(int index, u32 value)
    {
        const u32 placed = value << (index % perWord * bits);
        words[index / perWord] = index % perWord == 0 ? placed : words[index / perWord] | placed;
    }

    __device__ __forceinline__ void set(int index, float value)
    {
        words[index] = __float_as_uint(value);
    }
};

#endif
