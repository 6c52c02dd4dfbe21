// A camera's loop with the usual mistakes, to try `jetdyno-cli record` and `diagnose` on:
//
//     nvcc -O2 -g -arch=native camera_loop.cu -o camera_loop && jetdyno-cli diagnose -- ./camera_loop
//
// Its resize takes a texture and a structure, reads __constant__ memory, and is launched with a block of 1x256.
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Plane {
    unsigned char* pixels;
    size_t pitch;
    int width;
    int height;
};

__constant__ float weights[3];
__device__ unsigned brightPixels;

__global__ void resize(cudaTextureObject_t frame, Plane out, float2 scale)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out.width || y >= out.height)
        return;
    const float4 colour = tex2D<float4>(frame, (x + 0.5f) * scale.x, (y + 0.5f) * scale.y);
    out.pixels[y * out.pitch + x] = 255 * (weights[0] * colour.x + weights[1] * colour.y + weights[2] * colour.z);
}

__global__ void edges(Plane in, Plane out)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out.width || y >= out.height)
        return;
    const unsigned char* pixel = in.pixels + y * in.pitch + x;
    const int across = x > 0 ? abs(pixel[0] - pixel[-1]) : 0;
    const int down = y > 0 ? abs(pixel[0] - *(pixel - in.pitch)) : 0;
    out.pixels[y * out.pitch + x] = min(4 * (across + down), 255);
}

__global__ void countBright(Plane in)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < in.width && y < in.height && in.pixels[y * in.pitch + x] > 250)
        atomicAdd(&brightPixels, 1);
}

Plane allocate(int width, int height)
{
    Plane plane{nullptr, 0, width, height};
    cudaMallocPitch(&plane.pixels, &plane.pitch, width, height);
    return plane;
}

cudaTextureObject_t textureOf(const Plane& frame)
{
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {frame.pixels, cudaCreateChannelDesc<uchar4>(), size_t(frame.width / 4),
                            size_t(frame.height), frame.pitch};
    cudaTextureDesc sampling = {};
    sampling.filterMode = cudaFilterModeLinear;
    sampling.readMode = cudaReadModeNormalizedFloat;
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    return texture;
}

int main(int argc, char** argv)
{
    const int frames = argc > 1 ? atoi(argv[1]) : 60;
    const int width = 3840;
    const int height = 2160;
    std::vector<unsigned char> camera(1280 * 720 * 4);
    std::vector<unsigned char> result(width * height);
    for (size_t index = 0; index < camera.size(); ++index)
        camera[index] = index / 4 % 1280 * (index / 5120) / 900 % 256;
    const float luma[3] = {0.299f, 0.587f, 0.114f};
    cudaMemcpyToSymbol(weights, luma, sizeof(luma));
    const Plane frame = allocate(1280 * 4, 720);
    const Plane gray = allocate(width, height);
    const cudaTextureObject_t texture = textureOf(frame);
    cudaStream_t side;
    cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);

    unsigned checksum = 0;
    for (int index = 0; index < frames; ++index) {
        camera[index % camera.size()] += 1;
        cudaMemcpy2D(frame.pixels, frame.pitch, camera.data(), frame.width, frame.width, frame.height,
                     cudaMemcpyHostToDevice);
        const Plane outline = allocate(width, height);
        resize<<<dim3(width, (height + 255) / 256), dim3(1, 256)>>>(texture, gray, {1280.f / width, 720.f / height});
        cudaDeviceSynchronize();
        const dim3 grid(width / 32, height / 8);
        countBright<<<grid, dim3(32, 8), 0, side>>>(gray);
        edges<<<grid, dim3(32, 8)>>>(gray, outline);
        cudaMemcpy2D(result.data(), width, outline.pixels, outline.pitch, width, height, cudaMemcpyDeviceToHost);
        cudaFree(outline.pixels);
        for (size_t pixel = 0; pixel < result.size(); pixel += 997)
            checksum = checksum * 31 + result[pixel];
    }
    unsigned bright = 0;
    cudaMemcpyFromSymbol(&bright, brightPixels, sizeof(bright));
    printf("checksum %08x, %u bright pixels: %s\n", checksum, bright, cudaGetErrorString(cudaGetLastError()));
    return 0;
}
