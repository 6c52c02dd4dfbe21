#pragma once

#include <array>
#include <cstdint>

namespace jetdyno::recorder {

using Status = int;
/// Every argument of the functions below is an integer or a pointer, and none has more than this many. So one signature
/// passes them all on, whichever version of a function is meant. The upper half of a narrower argument is undefined.
using Word = std::uint64_t;
using Words = std::array<Word, 12>;
using AnyFunction = Status (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

/// How to read a function's arguments. Those of one CallKind stand together.
enum class Role {
    LookUp,
    Initialise,
    MakeContext,
    EndContext,
    Load,
    LoadFile,
    LoadImage,
    GetFunction,
    GetKernel,
    GetKernelFunction,
    GetVariable,
    Launch,
    LaunchWithConfig,
    LaunchGraph,
    BeginCapture,
    EndCapture,
    Upload,
    Download,
    DeviceCopy,
    AnyCopy,
    Copy2D,
    Copy3D,
    BatchCopy,
    Memset,
    Memset2D,
    Allocate,
    AllocatePitched,
    AllocateManaged,
    AllocateHost,
    AllocatePooled,
    AllocateArray,
    AllocateArray3D,
    Register,
    MapRange,
    MapHost,
    RegisterResource,
    MapResource,
    MapEglFrame,
    MapExternal,
    Free,
    FreeResource,
    UnmapResources,
    MakeTexture,
    MakeSurface,
    EndSurface,
    Wait,
    WaitForStream,
    Poll,
    Other,
};

struct DriverFunction {
    /// Without `_v2` or `_ptsz`.
    const char* name;
    Role role;
    /// The index of its stream among its arguments; -1 if it has none.
    int stream = -1;
    /// For a linear copy, the index of its size and of its address on the host. For a memset, its element's size.
    int size = 0;
    int host = 0;
};

// Each row is a name, the version suffix under which programs link to it, and the rest of a DriverFunction.
#define JETDYNO_DRIVER_FUNCTIONS(ROW)                                                                                  \
    ROW(cuGetProcAddress, , Role::LookUp)                                                                              \
    ROW(cuGetProcAddress, _v2, Role::LookUp)                                                                           \
    ROW(cuInit, , Role::Initialise)                                                                                    \
    ROW(cuCtxCreate, _v2, Role::MakeContext)                                                                           \
    ROW(cuCtxCreate, _v3, Role::MakeContext)                                                                           \
    ROW(cuCtxCreate, _v4, Role::MakeContext)                                                                           \
    ROW(cuDevicePrimaryCtxRetain, , Role::MakeContext)                                                                 \
    ROW(cuCtxDestroy, _v2, Role::EndContext)                                                                           \
    ROW(cuDevicePrimaryCtxRelease, , Role::EndContext)                                                                 \
    ROW(cuDevicePrimaryCtxRelease, _v2, Role::EndContext)                                                              \
    ROW(cuDevicePrimaryCtxReset, , Role::EndContext)                                                                   \
    ROW(cuDevicePrimaryCtxReset, _v2, Role::EndContext)                                                                \
    ROW(cuModuleLoad, , Role::LoadFile)                                                                                \
    ROW(cuModuleLoadData, , Role::LoadImage)                                                                           \
    ROW(cuModuleLoadDataEx, , Role::LoadImage)                                                                         \
    ROW(cuModuleLoadFatBinary, , Role::LoadImage)                                                                      \
    ROW(cuLibraryLoadData, , Role::LoadImage)                                                                          \
    ROW(cuLibraryLoadFromFile, , Role::LoadFile)                                                                       \
    ROW(cuLibraryGetModule, , Role::Load)                                                                              \
    ROW(cuLinkAddData, _v2, Role::Load)                                                                                \
    ROW(cuLinkAddFile, _v2, Role::Load)                                                                                \
    ROW(cuLinkComplete, , Role::Load)                                                                                  \
    ROW(cuModuleGetFunction, , Role::GetFunction)                                                                      \
    ROW(cuLibraryGetKernel, , Role::GetKernel)                                                                         \
    ROW(cuKernelGetFunction, , Role::GetKernelFunction)                                                                \
    ROW(cuModuleGetGlobal, _v2, Role::GetVariable)                                                                     \
    ROW(cuLibraryGetGlobal, , Role::GetVariable)                                                                       \
    ROW(cuLibraryGetManaged, , Role::GetVariable)                                                                      \
    ROW(cuLaunchKernel, , Role::Launch, 8)                                                                             \
    ROW(cuLaunchCooperativeKernel, , Role::Launch, 8)                                                                  \
    ROW(cuLaunchKernelEx, , Role::LaunchWithConfig)                                                                    \
    ROW(cuGraphLaunch, , Role::LaunchGraph, 1)                                                                         \
    ROW(cuStreamBeginCapture, _v2, Role::BeginCapture, 0)                                                              \
    ROW(cuStreamBeginCaptureToGraph, , Role::BeginCapture, 0)                                                          \
    ROW(cuStreamEndCapture, , Role::EndCapture, 0)                                                                     \
    ROW(cuMemcpy, , Role::AnyCopy, -1, 2)                                                                              \
    ROW(cuMemcpyAsync, , Role::AnyCopy, 3, 2)                                                                          \
    ROW(cuMemcpyHtoD, _v2, Role::Upload, -1, 2, 1)                                                                     \
    ROW(cuMemcpyHtoDAsync, _v2, Role::Upload, 3, 2, 1)                                                                 \
    ROW(cuMemcpyHtoA, _v2, Role::Upload, -1, 3, 2)                                                                     \
    ROW(cuMemcpyHtoAAsync, _v2, Role::Upload, 4, 3, 2)                                                                 \
    ROW(cuMemcpyDtoH, _v2, Role::Download, -1, 2, 0)                                                                   \
    ROW(cuMemcpyDtoHAsync, _v2, Role::Download, 3, 2, 0)                                                               \
    ROW(cuMemcpyAtoH, _v2, Role::Download, -1, 3, 0)                                                                   \
    ROW(cuMemcpyAtoHAsync, _v2, Role::Download, 4, 3, 0)                                                               \
    ROW(cuMemcpyDtoD, _v2, Role::DeviceCopy, -1, 2)                                                                    \
    ROW(cuMemcpyDtoDAsync, _v2, Role::DeviceCopy, 3, 2)                                                                \
    ROW(cuMemcpyDtoA, _v2, Role::DeviceCopy, -1, 3)                                                                    \
    ROW(cuMemcpyAtoD, _v2, Role::DeviceCopy, -1, 3)                                                                    \
    ROW(cuMemcpyAtoA, _v2, Role::DeviceCopy, -1, 4)                                                                    \
    ROW(cuMemcpyPeer, , Role::DeviceCopy, -1, 4)                                                                       \
    ROW(cuMemcpyPeerAsync, , Role::DeviceCopy, 5, 4)                                                                   \
    ROW(cuMemcpy2D, _v2, Role::Copy2D)                                                                                 \
    ROW(cuMemcpy2DUnaligned, _v2, Role::Copy2D)                                                                        \
    ROW(cuMemcpy2DAsync, _v2, Role::Copy2D, 1)                                                                         \
    ROW(cuMemcpy3D, _v2, Role::Copy3D)                                                                                 \
    ROW(cuMemcpy3DAsync, _v2, Role::Copy3D, 1)                                                                         \
    ROW(cuMemcpy3DPeer, , Role::Copy3D)                                                                                \
    ROW(cuMemcpy3DPeerAsync, , Role::Copy3D, 1)                                                                        \
    ROW(cuMemcpyBatchAsync, _v2, Role::BatchCopy)                                                                      \
    ROW(cuMemcpy3DBatchAsync, _v2, Role::BatchCopy)                                                                    \
    ROW(cuMemsetD8, _v2, Role::Memset, -1, 1)                                                                          \
    ROW(cuMemsetD16, _v2, Role::Memset, -1, 2)                                                                         \
    ROW(cuMemsetD32, _v2, Role::Memset, -1, 4)                                                                         \
    ROW(cuMemsetD8Async, , Role::Memset, 3, 1)                                                                         \
    ROW(cuMemsetD16Async, , Role::Memset, 3, 2)                                                                        \
    ROW(cuMemsetD32Async, , Role::Memset, 3, 4)                                                                        \
    ROW(cuMemsetD2D8, _v2, Role::Memset2D, -1, 1)                                                                      \
    ROW(cuMemsetD2D16, _v2, Role::Memset2D, -1, 2)                                                                     \
    ROW(cuMemsetD2D32, _v2, Role::Memset2D, -1, 4)                                                                     \
    ROW(cuMemsetD2D8Async, , Role::Memset2D, 5, 1)                                                                     \
    ROW(cuMemsetD2D16Async, , Role::Memset2D, 5, 2)                                                                    \
    ROW(cuMemsetD2D32Async, , Role::Memset2D, 5, 4)                                                                    \
    ROW(cuMemAlloc, _v2, Role::Allocate)                                                                               \
    ROW(cuMemAllocPitch, _v2, Role::AllocatePitched)                                                                   \
    ROW(cuMemAllocManaged, , Role::AllocateManaged)                                                                    \
    ROW(cuMemAllocHost, _v2, Role::AllocateHost)                                                                       \
    ROW(cuMemHostAlloc, , Role::AllocateHost, -1, 2)                                                                   \
    ROW(cuMemAllocAsync, , Role::AllocatePooled, 2)                                                                    \
    ROW(cuMemAllocFromPoolAsync, , Role::AllocatePooled, 3)                                                            \
    ROW(cuArrayCreate, _v2, Role::AllocateArray)                                                                       \
    ROW(cuArray3DCreate, _v2, Role::AllocateArray3D)                                                                   \
    ROW(cuMipmappedArrayCreate, , Role::AllocateArray3D)                                                               \
    ROW(cuMemHostRegister, _v2, Role::Register, -1, 2)                                                                 \
    ROW(cuMemMap, , Role::MapRange)                                                                                    \
    ROW(cuMemHostGetDevicePointer, _v2, Role::MapHost)                                                                 \
    ROW(cuGraphicsEGLRegisterImage, , Role::RegisterResource)                                                          \
    ROW(cuGraphicsGLRegisterBuffer, , Role::RegisterResource)                                                          \
    ROW(cuGraphicsGLRegisterImage, , Role::RegisterResource)                                                           \
    ROW(cuGraphicsResourceGetMappedPointer, _v2, Role::MapResource)                                                    \
    ROW(cuGraphicsResourceGetMappedEglFrame, , Role::MapEglFrame)                                                      \
    ROW(cuExternalMemoryGetMappedBuffer, , Role::MapExternal)                                                          \
    ROW(cuMemFree, _v2, Role::Free)                                                                                    \
    ROW(cuMemFreeHost, , Role::Free)                                                                                   \
    ROW(cuMemFreeAsync, , Role::Free, 1)                                                                               \
    ROW(cuMemHostUnregister, , Role::Free)                                                                             \
    ROW(cuMemUnmap, , Role::Free)                                                                                      \
    ROW(cuArrayDestroy, , Role::Free)                                                                                  \
    ROW(cuMipmappedArrayDestroy, , Role::Free)                                                                         \
    ROW(cuGraphicsUnregisterResource, , Role::FreeResource)                                                            \
    ROW(cuGraphicsUnmapResources, , Role::UnmapResources, 2)                                                           \
    ROW(cuTexObjectCreate, , Role::MakeTexture)                                                                        \
    ROW(cuTexRefSetAddress, _v2, Role::MakeTexture)                                                                    \
    ROW(cuTexRefSetAddress2D, _v3, Role::MakeTexture)                                                                  \
    ROW(cuSurfObjectCreate, , Role::MakeSurface)                                                                       \
    ROW(cuSurfRefSetArray, , Role::MakeSurface)                                                                        \
    ROW(cuSurfObjectDestroy, , Role::EndSurface)                                                                       \
    ROW(cuCtxSynchronize, , Role::Wait)                                                                                \
    ROW(cuCtxSynchronize, _v2, Role::Wait)                                                                             \
    ROW(cuEventSynchronize, , Role::Wait)                                                                              \
    ROW(cuStreamSynchronize, , Role::WaitForStream, 0)                                                                 \
    ROW(cuStreamQuery, , Role::Poll, 0)                                                                                \
    ROW(cuEventQuery, , Role::Poll)                                                                                    \
    ROW(cuStreamCreate, , Role::Other)                                                                                 \
    ROW(cuStreamCreateWithPriority, , Role::Other)                                                                     \
    ROW(cuStreamDestroy, _v2, Role::Other)                                                                             \
    ROW(cuStreamAttachMemAsync, , Role::Other, 0)                                                                      \
    ROW(cuMemPrefetchAsync, , Role::Other)                                                                             \
    ROW(cuMemPrefetchAsync, _v2, Role::Other)                                                                          \
    ROW(cuGraphicsMapResources, , Role::Other, 2)                                                                      \
    ROW(cuGraphInstantiateWithFlags, , Role::Other)                                                                    \
    ROW(cuGraphInstantiate, _v2, Role::Other)

/// One version of a driver function, as the program has got hold of it.
struct Entry {
    const DriverFunction* function = nullptr;
    AnyFunction real = nullptr;
    /// For this version, stream 0 is the calling thread's own.
    bool isPerThread = false;

    Status call(const Words& w) const
    {
        return real(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11]);
    }
};

template <class Target = Word>
Target* pointerAt(Word address)
{
    return reinterpret_cast<Target*>(address); // NOLINT(performance-no-int-to-ptr)
}

template <class Target>
Word addressOf(Target* pointer)
{
    return reinterpret_cast<Word>(pointer);
}

} // namespace jetdyno::recorder
