// The mean of a burst of frames, once with OpenMP and once with CUDA. Which is faster, and why?
//
//     jetdyno-cli diagnose mean_of_frames.cu --cpu meanOnCpu --synthetic 8000x6000x5
#include <cuda_runtime.h>

void meanOnCpu(const unsigned char* const* frames, int frameCount, unsigned char* mean, int size)
{
#pragma omp parallel for
    for (int index = 0; index < size; ++index) {
        int sum = 0;
        for (int frame = 0; frame < frameCount; ++frame)
            sum += frames[frame][index];
        mean[index] = sum / frameCount;
    }
}

__global__ void meanKernel(const unsigned char* stack, int frameCount, unsigned char* mean, int size)
{
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= size)
        return;
    int sum = 0;
    for (int frame = 0; frame < frameCount; ++frame)
        sum += stack[size_t(frame) * size + index];
    mean[index] = sum / frameCount;
}

void meanOnGpu(const unsigned char* const* frames, int frameCount, unsigned char* mean, int size)
{
    unsigned char *stack, *result;
    cudaMalloc(&stack, size_t(frameCount) * size);
    cudaMalloc(&result, size);
    for (int frame = 0; frame < frameCount; ++frame)
        cudaMemcpy(stack + size_t(frame) * size, frames[frame], size, cudaMemcpyHostToDevice);
    meanKernel<<<(size + 255) / 256, 256>>>(stack, frameCount, result, size);
    cudaMemcpy(mean, result, size, cudaMemcpyDeviceToHost);
    cudaFree(stack);
    cudaFree(result);
}
